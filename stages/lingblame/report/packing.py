"""Data for the browser as one compressed string. `unpack` in corpus.js is the way back."""

import json
import zlib
from typing import Any

import numpy as np

COMPACT: dict[str, Any] = {"separators": (",", ":"), "ensure_ascii": False, "allow_nan": False}
# None of them can end a string or a script element.
_DIGITS = np.array([code for code in range(40, 127) if chr(code) not in "<\\"], dtype=np.uint8)


def packed(data: object) -> str:
    """JSON, a NUL, and then the bytes of its arrays, which hold whole numbers from 0.

    Numbers below 16 share bytes. Of wider ones, all the lowest bytes come first, then the next, since like
    bytes compress better together.
    """
    tail = bytearray()

    def set_aside(array: Any) -> dict[str, list[int]]:
        start, needed = len(tail), int(array.max(initial=0)).bit_length()
        bits = next(each for each in (0, 1, 2, 4, 8, 16, 24, 32) if needed <= each)
        if 0 < bits < 8:
            groups = np.pad(array.astype(np.uint8), (0, -len(array) % 8)).reshape(-1, 8 // bits)
            tail.extend((groups @ (1 << np.arange(0, 8, bits, dtype=np.uint8))).tobytes())
        for place in range(bits // 8):
            tail.extend((array >> 8 * place).astype(np.uint8).tobytes())
        return {"#array": [start, len(array), bits]}

    head = json.dumps(data, default=set_aside, **COMPACT).encode()
    # Less memory means shorter blocks, each with codes that fit its own column.
    compressor = zlib.compressobj(memLevel=5)
    return as_text(compressor.compress(head + b"\0" + tail) + compressor.flush())


def as_text(content: bytes) -> str:
    """The number of bytes that fill up the last four, and then five digits of base 85 for each four."""
    filling = -len(content) % 4
    groups = np.frombuffer(content + bytes(filling), dtype="<u4")
    digits = groups[:, None] // 85 ** np.arange(5, dtype=np.uint32) % 85
    return f"{filling}{_DIGITS[digits].tobytes().decode()}"
