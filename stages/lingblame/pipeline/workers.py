"""Run a stage's jobs on local worker processes. Their number changes no result."""

import os
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from lingblame.errors import LingblameError
from lingblame.progress import progress_bar

T = TypeVar("T")


def worker_count() -> int:
    setting = os.environ.get("LINGBLAME_WORKERS")
    if not setting:
        from joblib import cpu_count

        return int(cpu_count())
    if not setting.isdecimal() or int(setting) < 1:
        raise LingblameError(f"LINGBLAME_WORKERS is {setting!r}; it must be a whole number from 1")
    return int(setting)


def fan_out(
    function: Callable[..., T], jobs: Iterable[tuple[Any, ...]], total: int, description: str
) -> Iterator[T]:
    """Yield `function(*job)` for each of `total` jobs, in order. Jobs are drawn only as workers need them."""
    workers = min(worker_count(), total) if total > 1 else 1
    results: Iterable[T]
    if workers == 1:
        results = (function(*job) for job in jobs)
    else:
        from joblib import Parallel, delayed, parallel_config

        with parallel_config("loky", inner_max_num_threads=1):
            parallel = Parallel(workers, return_as="generator", batch_size=1, max_nbytes=None)
        results = parallel(delayed(function)(*job) for job in jobs)
    with progress_bar(description) as advance:
        advance(0, total)
        for done, result in enumerate(results, 1):
            advance(done, total)
            yield result
