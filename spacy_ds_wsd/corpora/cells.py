"""Escapes that let any text pass through a spreadsheet cell, and never run there."""

import re

# A cell that already starts with the apostrophe gets another, so that reading is exact.
_FORMULA = re.compile(r"'*(?:\s*[=+\-@]|[\t\r])")
_XLSX_UNSAFE = re.compile("[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_XLSX_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")


def escape_csv(text: str) -> str:
    return "'" + text if _FORMULA.match(text) else text


def unescape_csv(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def escape_xlsx(text: str) -> str:
    """Spell the characters that XML would refuse or change as Excel does."""
    return _XLSX_UNSAFE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def unescape_xlsx(cell: str) -> str:
    return _XLSX_ESCAPE.sub(lambda match: chr(int(match[1], 16)), cell)
