"""Put batches through any model: cached, within a time limit, and on a cluster's workers if there is one."""

import contextvars
import os
import pickle
import signal
import threading
from collections.abc import Callable, Iterator, MutableMapping, Sequence
from concurrent.futures import Future, wait
from contextlib import chdir, nullcontext
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, Protocol

from lingblame.support.errors import LingblameError
from lingblame.support.files import cache_folder, cached_bytes, hash_bytes, package_hash
from lingblame.support.workers import fan_out, progress_bar

BATCH_WORDS = 2_000
ANSWERING = ("core", "features", "formats", "sources", "support", "systems", "tasks/words")
"""The code that runs a model and reads its answer. The cache outlives an upgrade of the rest."""
_DEFAULT_SECONDS = 300
_SEARCH_PATIENCE = 0.1


class Program(Protocol):
    """A dataclass whose fields say where to find a model, so that a cluster's workers can open it too."""

    @property
    def signature(self) -> str:
        """Changes whenever the answers could. Empty where that cannot be known, as for a callable."""

    def load(self) -> object:
        """Called before each batch that the cache lacks, and outside its time limit."""


@dataclass(frozen=True)
class Batch:
    key: bytes
    """All that decides the answer, apart from the model."""
    passages: range
    """Their numbers among those of all batches."""
    words: int
    answer: Callable[[Any, range], bytes]
    """From the model and some of the passages, counted from 0. It is pickled for a cluster."""


class _TimeIsUp(BaseException):
    """No `Exception`, which a model's own code might catch."""


class _PassageError(Exception):
    """Its arguments are the fewest passages that cause a fault, and that fault in words."""


def run_batches(
    name: str,
    model: Program,
    batches: Sequence[Batch],
    blame: Callable[[range, str], LingblameError],
    memory: MutableMapping[str, bytes] | None = None,
    *,
    is_local: bool = False,
) -> list[bytes]:
    """Each batch's answer. `blame` makes the error for some passages and a cause.

    An answer is kept once it is there: in `memory`, and in the cache if the model has a signature.
    Such a model runs on the cluster, unless it `is_local`.
    """
    memory, seconds, signature = {} if memory is None else memory, _time_limit(), model.signature
    keys = [hash_bytes(f"{package_hash(*ANSWERING)} {signature}\n".encode() + each.key) for each in batches]
    due = {key: batch for key, batch in zip(keys, batches, strict=True) if key not in memory}
    for key in [key for key in due if signature and os.path.isfile(cache_folder() / "runs" / key)]:  # noqa: PTH113
        memory[key] = cached_bytes(f"runs/{key}", partial(_answer, model, due.pop(key), seconds))
    run = _on_cluster if os.environ.get("LINGBLAME_SCHEDULER") and signature and not is_local else _here
    try:
        for key, answer in zip(due, run(f"Running {name}", model, [*due.values()], seconds), strict=True):
            memory[key] = cached_bytes(f"runs/{key}", partial(bytes, answer)) if signature else answer
    except _PassageError as fault:
        raise blame(*fault.args) from fault.__cause__
    return [memory[key] for key in keys]


def _here(title: str, model: Program, batches: Sequence[Batch], seconds: float) -> Iterator[bytes]:
    """Local workers would each hold a copy of the model, whose own threads already use the cores."""
    with progress_bar(title) as advance:
        for done, batch in enumerate(batches):
            advance(done, len(batches))
            yield _answer(model, batch, seconds)


def _on_cluster(title: str, model: Any, batches: Sequence[Batch], seconds: float) -> Iterator[bytes]:
    """A copy of the model holds nothing that has been loaded."""
    unloaded = pickle.dumps(replace(model)), model.signature, Path.cwd()
    jobs = ((*unloaded, batch, seconds) for batch in batches)
    return fan_out(_answer_on_worker, jobs, len(batches), title, portable=True)


def _answer_on_worker(model: bytes, signature: str, folder: Path, batch: Batch, seconds: float) -> bytes:
    """A model's path may be relative to the client's folder."""
    with chdir(folder) if folder.is_dir() else nullcontext():
        return _answer(_opened(model, signature), batch, seconds)


@lru_cache(maxsize=1)
def _opened(pickled: bytes, signature: str) -> Program:
    model: Program = pickle.loads(pickled)
    try:
        if model.signature == signature:
            return model
        cause = "its files or libraries differ"
    except LingblameError as fault:
        cause = str(fault)
    raise LingblameError(
        f"a Dask worker lacks this machine's model ({cause}); give it the same, or unset LINGBLAME_SCHEDULER"
    )


def _answer(model: Program, batch: Batch, seconds: float) -> bytes:
    """A fault is narrowed down by halves, to the fewest passages that cause one."""
    model.load()
    part, size = range(len(batch.passages)), len(batch.passages)

    def attempt(part: range, patience: float) -> bytes | BaseException:
        limit = patience * seconds * max(1, batch.words * len(part) / size / BATCH_WORDS)
        try:
            return _within(limit, partial(batch.answer, model, part))
        except (Exception, SystemExit, _TimeIsUp) as fault:
            return fault

    if isinstance(fault := attempt(part, 1), bytes):
        return fault
    while len(part) > 1:
        for half in (part[: len(part) // 2], part[len(part) // 2 :]):
            own = attempt(half, _SEARCH_PATIENCE if isinstance(fault, _TimeIsUp) else 1)
            if not isinstance(own, bytes):
                part, fault = half, own
                break
        else:
            break
    passages = batch.passages[part.start : part.stop]
    if isinstance(fault, _TimeIsUp):
        cause = f"it does not answer in time. LINGBLAME_TIMEOUT allows {seconds:g} seconds a batch"
        raise _PassageError(passages, cause)
    raise _PassageError(
        passages, f"{type(fault).__name__}: {fault}".removeprefix("LingblameError: ")
    ) from fault


def _time_limit() -> float:
    setting = os.environ.get("LINGBLAME_TIMEOUT") or str(_DEFAULT_SECONDS)
    if not setting.replace(".", "", 1).isdecimal() or not 0 < float(setting) < 10**7:
        raise LingblameError(
            f"LINGBLAME_TIMEOUT is {setting!r}; it must be seconds, above 0 and below 10000000"
        )
    return float(setting)


def _within(seconds: float, work: Callable[[], bytes]) -> bytes:
    """Only a signal stops a model, and only the main thread of a POSIX system gets one."""
    if not hasattr(signal, "SIGALRM") or threading.current_thread() is not threading.main_thread():
        return _in_own_thread(seconds, work)

    def give_up(*_: object) -> None:
        raise _TimeIsUp

    handler = signal.signal(signal.SIGALRM, give_up)
    timer = signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        return work()
    finally:
        signal.setitimer(signal.ITIMER_REAL, *timer)
        signal.signal(signal.SIGALRM, handler)


def _in_own_thread(seconds: float, work: Callable[[], bytes]) -> bytes:
    """One that hangs is left behind. An executor's thread would keep the process from ending."""
    result = Future[bytes]()

    def run() -> None:
        try:
            result.set_result(work())
        except BaseException as fault:
            result.set_exception(fault)

    threading.Thread(target=contextvars.copy_context().run, args=[run], daemon=True).start()
    if not wait([result], seconds).done:
        raise _TimeIsUp
    return result.result()
