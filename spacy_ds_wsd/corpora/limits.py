"""The sizes past which input is refused. docs/data.md states them."""

MAX_RECORD = 32_000_000  # characters in a line, row or document; bytes in an XML record
MAX_WHOLE_FILE = 500_000_000  # bytes, unpacked, in a format that cannot be streamed
MAX_NESTING = 100  # levels of JSON, YAML or XML
MAX_EXPANSION = 500  # unpacked bytes for each packed byte
FREE_EXPANSION = 4_000_000  # bytes that may be unpacked at any ratio


def expands_too_far(packed: int, unpacked: int) -> bool:
    return unpacked > max(FREE_EXPANSION, MAX_EXPANSION * packed)


MAX_SENSES = 1000  # of one term
