"""Settings of Python's garbage collector, for the processes that lingblame owns."""

import atexit
import gc


def collect_rarely() -> None:
    # Reading makes millions of strings and few cycles, and the collector would walk them again and again.
    gc.set_threshold(100_000)
    # It would walk everything several more times at exit, only to free what the system frees anyway.
    atexit.register(gc.freeze)
