"""Say why a line is no row of CoNLL-U."""

import re

_FOREIGN = {
    r"\s*(```|~~~)": "a Markdown code fence",
    r"\s*\|.*\|": "a Markdown table",
    r'\s*(\[\s*)?(\{\s*"|[\[{]\s*$)': "JSON",
    r"[0-9]+\\t": "a backslash and t in place of a tab",
}
_SEPARATORS = {" ": "spaces", ",": "commas", ";": "semicolons"}


def row_fault(line: str, columns: tuple[str, ...], expected: int, *, has_rows: bool) -> str:
    """`expected` is the ID that is due, and `has_rows` whether any line of the file is a row."""
    cells = line.split("\t")
    if "\r" in line:
        return "a line ends with CR alone; save the file with LF or CRLF line ends"
    if len(cells) != len(columns):
        return _width_fault(line, len(cells), len(columns), has_rows=has_rows)
    identifier = cells[columns.index("ID")]
    cause = f"expected the word ID {expected}, found {identifier[:40]!r}"
    if identifier == "1":
        return f"{cause}; a blank line may be missing before it"
    if expected == 1 and re.fullmatch("[1-9][0-9]*", identifier):
        return f"{cause}; a blank line may cut the sentence before it"
    return cause


def _width_fault(line: str, found: int, width: int, *, has_rows: bool) -> str:
    for pattern, what in _FOREIGN.items():
        if re.match(pattern, line):
            return f"found {what}, which is no part of CoNLL-U"
    for sign, name in _SEPARATORS.items():
        if found < width <= found + line.count(sign) and re.match(rf"\s*[0-9.-]+[\t{sign}]", line):
            return f"columns are separated by {name}; the format needs {width} columns separated by tabs"
    if line.rstrip().count("\t") + 1 == width:
        return f"the line ends with a tab, which makes more than {width} columns"
    cause = f"expected {width} columns separated by tabs, found {found}"
    if found == 1:
        return f"{cause}: {line[:40]!r}"
    if found < width and not has_rows:
        return f"{cause}; other columns need a first line such as `# global.columns = ID FORM HEAD DEPREL`"
    return cause
