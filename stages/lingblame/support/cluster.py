"""Run jobs on a Dask cluster. A job carries its data, so the workers need none of the workspace's files.

Jobs are submitted whole, never scattered: Dask can repeat a job whose worker died, but not restore data.
"""

import pickle
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from lingblame.support.errors import LingblameError
from lingblame.support.hashes import hash_files

T = TypeVar("T")

_CONNECT_SECONDS = 10
_JOBS_PER_WORKER = 4
# PyTorch's random numbers and thread count belong to the process, so two jobs must not share one.
_ONE_JOB = threading.Lock()


def run_on_cluster(address: str, function: Callable[..., T], jobs: Iterable[tuple[Any, ...]]) -> Iterator[T]:
    """Yield `function(*job)` for each job, in order, with only a few jobs for each worker under way."""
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
                pending.append(client.submit(_run_job, _code_hash(), work, pure=False))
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
    if code != _code_hash():
        raise LingblameError("a Dask worker has other lingblame code than this machine; install the same")
    function, job = pickle.loads(work)
    with _ONE_JOB:
        return function(*job)


@cache
def _code_hash() -> str:
    package = Path(__file__).parents[1]
    return hash_files(package.rglob("*.py"), package)
