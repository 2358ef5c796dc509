"""numba's `njit`, with the machine code kept between runs wherever it can be."""

import sys
from collections.abc import Callable
from functools import cache, cached_property
from pathlib import Path
from typing import Any, TypeVar, cast

from lingblame.support.files import package_hash

F = TypeVar("F", bound=Callable[..., Any])


def njit(**options: Any) -> Callable[[F], F]:
    def compiled(function: F) -> F:
        return cast(F, _Kernel(function, options))

    return compiled


class _Kernel:
    """Stands for numba's dispatcher, in other kernels too. Only a process that runs one imports numba."""

    def __init__(self, function: Callable[..., Any], options: dict[str, Any]) -> None:
        self._function, self._options = function, options

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self._dispatcher(*arguments, **keywords)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._dispatcher, name)

    @cached_property
    def _dispatcher(self) -> Any:
        try:
            return _numba().njit(cache=True, **self._options)(self._function)
        except RuntimeError:
            # A read-only installation without a home folder has no place for the cache.
            return _numba().njit(**self._options)(self._function)


@cache
def _numba() -> Any:
    import numba
    from numba.core import event

    class Announcer(event.Listener):  # type: ignore[misc]
        def on_start(self, started: Any) -> None:
            if started.data["dispatcher"].py_func.__module__.partition(".")[0] == "lingblame":
                _announce()

        def on_end(self, ended: Any) -> None:
            pass

    event.register("numba:compile", Announcer())
    return numba


@cache
def _announce() -> None:
    """Each stage and worker compiles what it needs. The first to leave a mark in numba's cache says so."""
    if folder := _Kernel(njit, {}).stats.cache_path:
        try:
            Path(folder, f"announced-{_numba().__version__}-{package_hash()[:12]}").touch(exist_ok=False)
        except FileExistsError:
            return
    print("lingblame: compiling its inner loops, once for this installation", file=sys.stderr)
