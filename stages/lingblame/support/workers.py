"""Run a stage's jobs on local workers, or on a cluster. Where they run changes no result."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from typing import Any, TypeVar

from lingblame.support.errors import LingblameError
from lingblame.support.memory import collect_rarely
from lingblame.support.progress import progress_bar

T = TypeVar("T")
Jobs = Iterable[tuple[Any, ...]]


def worker_count() -> int:
    setting = os.environ.get("LINGBLAME_WORKERS")
    if not setting:
        from joblib import cpu_count

        return int(cpu_count())
    if not setting.isdecimal() or int(setting) < 1:
        raise LingblameError(f"LINGBLAME_WORKERS is {setting!r}; it must be a whole number from 1")
    return int(setting)


def fan_out(
    function: Callable[..., T],
    jobs: Jobs,
    total: int,
    description: str,
    *,
    portable: bool = False,
    threads: bool = False,
) -> Iterator[T]:
    """Yield `function(*job)` for each of `total` jobs, in order. Jobs are drawn only as workers need them.

    They may be drawn on another thread, while the caller handles results.
    `portable` jobs touch no file of the workspace, so they go to the cluster if there is one.
    `threads` start at once, where a process takes seconds, but only compiled code gains from them.
    """
    results: Iterable[T]
    if portable and total and (address := os.environ.get("LINGBLAME_SCHEDULER")):
        from lingblame.support.cluster import run_on_cluster

        results = run_on_cluster(address, function, jobs)
    elif total > 1 and (workers := min(worker_count(), total)) > 1:
        results = _run_locally(workers, function, jobs, threads)
    else:
        results = (function(*job) for job in jobs)
    with progress_bar(description) as advance:
        advance(0, total)
        for done, result in enumerate(results, 1):
            advance(done, total)
            yield result


def _run_locally(workers: int, function: Callable[..., T], jobs: Jobs, threads: bool) -> Iterator[T]:
    from joblib import Parallel, delayed, parallel_config

    processes = {"backend": "loky", "inner_max_num_threads": 1, "initializer": collect_rarely}
    with parallel_config(**({"backend": "threading"} if threads else processes)):
        parallel = Parallel(workers, return_as="generator", batch_size=1, max_nbytes=None)
    try:
        yield from parallel(delayed(function)(*job) for job in jobs)
    except BrokenExecutor:
        raise LingblameError(
            "a worker process died, perhaps for want of memory; run again with a lower LINGBLAME_WORKERS"
        ) from None
