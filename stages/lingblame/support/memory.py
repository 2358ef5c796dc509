"""When freed memory is collected, and when it goes back to the system."""

import atexit
import ctypes
import gc
import sys


def collect_rarely() -> None:
    """For the processes that lingblame owns."""
    # Reading makes millions of strings and few cycles, and the collector would walk them again and again.
    gc.set_threshold(100_000)
    # It would walk everything several more times at exit, only to free what the system frees anyway.
    atexit.register(gc.freeze)


def release_freed() -> None:
    """glibc keeps what numpy has freed, where DuckDB's own allocator cannot use it."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
