"""numba's `njit`, with the machine code kept between runs wherever it can be."""

import sys
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

import numba
from numba.core import event

F = TypeVar("F", bound=Callable[..., Any])


def njit(**options: Any) -> Callable[[F], F]:
    def compile_lazily(function: F) -> F:
        try:
            return cast(F, numba.njit(cache=True, **options)(function))
        except RuntimeError:
            # A read-only installation without a home folder has no place for the cache.
            return cast(F, numba.njit(**options)(function))

    return compile_lazily


@cache
def _announce() -> None:
    print("lingblame: compiling its inner loops, once for this installation", file=sys.stderr)


class _Announcer(event.Listener):  # type: ignore[misc]
    def on_start(self, started: Any) -> None:
        if started.data["dispatcher"].py_func.__module__.partition(".")[0] == "lingblame":
            _announce()

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _Announcer())
