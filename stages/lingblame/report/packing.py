"""Data for the browser as one compressed string. `unpack` in corpus.js is the way back."""

import json
import zlib
from base64 import b64encode
from typing import Any

import numpy as np

COMPACT: dict[str, Any] = {"separators": (",", ":"), "ensure_ascii": False, "allow_nan": False}


def packed(data: object) -> str:
    """JSON, a NUL, and then the bytes of its arrays, which hold whole numbers from 0.

    An array's lowest bytes come first, then the next and so on, since like bytes compress better together.
    """
    tail = bytearray()

    def set_aside(array: Any) -> dict[str, list[int]]:
        start, width = len(tail), (int(array.max(initial=0)).bit_length() + 7) // 8
        for place in range(width):
            tail.extend((array >> 8 * place).astype(np.uint8).tobytes())
        return {"#array": [start, len(array), width]}

    head = json.dumps(data, default=set_aside, **COMPACT).encode()
    return b64encode(zlib.compress(head + b"\0" + tail, 5)).decode()
