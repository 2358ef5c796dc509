"""The same drawing as the same bytes. vl-convert writes a PDF's fonts and resources in a random order."""

import re

_TABLE = re.compile(rb"(\d+)\n((?:\d{10} \d{5} [fn]\r\n)+)(trailer\n.*)startxref\n(\d+)\n%%EOF\s*", re.DOTALL)
_RESOURCES = re.compile(rb"(?:^ +/[a-z]+\d+ \d+ 0 R\n){2,}", re.MULTILINE)
_REFERENCE = re.compile(rb"\b(\d+) 0 R\b")


def in_fixed_order(pdf: bytes) -> bytes:
    """Sort the resources, and number the objects as they are reached from the trailer.

    A file that is not laid out as vl-convert's are, with one table of cross-references, is left as it is.
    """
    if not (table := _TABLE.fullmatch(pdf.rpartition(b"\nxref\n0 ")[2])):
        return pdf
    starts = sorted(int(entry[:10]) for entry in table[2].splitlines() if entry.endswith(b"n"))
    objects = {}
    for start, end in zip(starts, [*starts[1:], int(table[4])], strict=True):
        number, _, body = pdf[start:end].partition(b" 0 obj")
        objects[number] = body
    numbers: dict[bytes, int] = {}
    reached: list[bytes] = []

    def renumber(reference: re.Match[bytes]) -> bytes:
        if reference[1] not in numbers:
            numbers[reference[1]] = len(numbers) + 1
            reached.append(reference[1])
        return b"%d 0 R" % numbers[reference[1]]

    trailer = _REFERENCE.sub(renumber, table[3])
    written, entries = bytearray(pdf[: starts[0]]), [b"0000000000 65535 f\r\n"]
    # `reached` grows while the loop runs.
    for number in reached:
        head, marker, stream = objects[number].partition(b"\nstream\n")
        head = _RESOURCES.sub(lambda lines: b"".join(sorted(lines[0].splitlines(keepends=True))), head)
        entries.append(b"%010d 00000 n\r\n" % len(written))
        written += b"%d 0 obj" % numbers[number] + _REFERENCE.sub(renumber, head) + marker + stream
    trailer = re.sub(rb"/Size \d+", b"/Size %d" % len(entries), trailer)
    return b"%sxref\n0 %d\n%s%sstartxref\n%d\n%%%%EOF" % (
        written,
        len(entries),
        b"".join(entries),
        trailer,
        len(written),
    )
