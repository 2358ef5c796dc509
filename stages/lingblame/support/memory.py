"""When freed memory goes back to the system."""

import ctypes
import sys


def release_freed() -> None:
    """glibc keeps what numpy has freed, where DuckDB's own allocator cannot use it."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
