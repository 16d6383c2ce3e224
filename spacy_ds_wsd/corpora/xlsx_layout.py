"""What openpyxl's streaming reader does not tell of a sheet: merges, and formulas with no value.

Its other reader tells both, but makes an object of every cell, even of each that a merge covers.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import IO


@dataclass
class Layout:
    """Rows and columns count from 1.

    merges: by its top row, each range's first column and last row.
    uncomputed: by row, the columns that hold a formula which no spreadsheet has yet computed.
    """

    merges: dict[int, list[tuple[int, int]]] = field(default_factory=lambda: defaultdict(list))
    uncomputed: dict[int, list[int]] = field(default_factory=lambda: defaultdict(list))


def read_layout(sheet_xml: IO[bytes]) -> Layout:
    from defusedxml.ElementTree import iterparse
    from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries
    from openpyxl.xml.constants import SHEET_MAIN_NS

    row, formula, value, merge = (
        f"{{{SHEET_MAIN_NS}}}{tag}" for tag in ("row", "f", "v", "mergeCell")
    )
    layout, number = Layout(), 0
    for _, element in iterparse(sheet_xml):
        if element.tag == row:
            number = int(float(element.get("r", number + 1)))
            for position, cell in enumerate(element, 1):
                # A formula that gave an empty string has a value, of the type "str".
                has_value = cell.findtext(value) or cell.get("t") in ("str", "inlineStr")
                if not has_value and cell.find(formula) is not None:
                    column = coordinate_to_tuple(cell.get("r"))[1] if cell.get("r") else position
                    layout.uncomputed[number].append(column)
            element.clear()
        elif element.tag == merge:
            column, top, _, bottom = range_boundaries(element.get("ref"))
            layout.merges[top].append((column, bottom))
    return layout
