"""Run a stage's jobs on local workers or on a cluster, which changes no result, and show their progress."""

import atexit
import gc
import math
import os
import pickle
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import contextmanager
from typing import Any, TypeVar

from lingblame.support.errors import LingblameError
from lingblame.support.files import package_hash

T = TypeVar("T")
Jobs = Iterable[tuple[Any, ...]]

_CONNECT_SECONDS = 10
_JOBS_PER_WORKER = 4
# PyTorch's random numbers and thread count belong to the process, so two jobs must not share one.
_ONE_JOB = threading.Lock()


def collect_rarely() -> None:
    """For the processes that lingblame owns."""
    # Reading makes millions of strings and few cycles, and the collector would walk them again and again.
    gc.set_threshold(1_000_000)
    # It would walk everything several more times at exit, only to free what the system frees anyway.
    atexit.register(gc.freeze)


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
        results = _run_on_cluster(address, function, jobs)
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

    processes = {"backend": "loky", "inner_max_num_threads": 1, "initializer": _start_worker}
    with parallel_config(**({"backend": "threading"} if threads else processes)):
        parallel = Parallel(workers, return_as="generator", batch_size=1, max_nbytes=None)
    try:
        yield from parallel(delayed(function)(*job) for job in jobs)
    except BrokenExecutor:
        raise LingblameError(
            "a worker process died, perhaps for want of memory; run again with a lower LINGBLAME_WORKERS"
        ) from None


def _start_worker() -> None:
    """loky takes it for a leak if a worker holds 300 MB more than after its first job, and replaces it.

    Here it only means that a large corpus has followed a small one. loky has no setting for the limit.
    """
    from joblib.externals.loky import process_executor

    process_executor._MAX_MEMORY_LEAK_SIZE = math.inf
    collect_rarely()


def _run_on_cluster(address: str, function: Callable[..., T], jobs: Jobs) -> Iterator[T]:
    """Jobs are submitted whole, never scattered: Dask repeats a job whose worker died, but loses its data.

    joblib's Dask backend will not do: it runs all jobs in this process if only one worker has joined at the
    start, and waits for ever on a job that kills its workers.
    """
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise LingblameError("LINGBLAME_SCHEDULER is set, which needs lingblame's `cluster` extra") from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, RuntimeError) as fault:
        raise LingblameError(f"LINGBLAME_SCHEDULER: no Dask scheduler at {address}: {fault}") from None
    with client:
        if not client.nthreads():
            print(f"Waiting for a worker to join {address}", file=sys.stderr)
        pending: deque[Any] = deque()
        try:
            for job in jobs:
                work = pickle.dumps((function, job), protocol=5)
                pending.append(client.submit(_run_job, package_hash(), work, pure=False))
                while len(pending) > _JOBS_PER_WORKER * max(len(client.nthreads()), 1):
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        except KilledWorker:
            raise LingblameError(
                f"one job killed several workers of {address}; give them more memory"
            ) from None
        except CancelledError:
            raise LingblameError(f"the Dask scheduler at {address} was lost; run again to go on") from None


def _run_job(code: str, work: bytes) -> Any:
    """The job stays pickled until the worker's code is known to be the client's."""
    if code != package_hash():
        raise LingblameError("a Dask worker has other lingblame code than this machine; install the same")
    function, job = pickle.loads(work)
    with _ONE_JOB:
        return function(*job)


@contextmanager
def progress_bar(description: str) -> Iterator[Callable[[int, int], None]]:
    """Yield a function that takes the steps done and the steps in all."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
    )
    with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task(description, total=None)
        yield lambda done, total: progress.update(task, completed=done, total=total)
