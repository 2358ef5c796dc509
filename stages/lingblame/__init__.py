"""Why does an NLP system fail: through morphology, or through the annotation scheme?"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from lingblame.support.errors import LingblameError

if TYPE_CHECKING:
    from lingblame.api.analyze import analyze
    from lingblame.api.naming import Runs
    from lingblame.api.results import Results, open_results

__all__ = ["LingblameError", "Results", "Runs", "analyze", "open_results"]

_HOMES = {
    "analyze": "api.analyze",
    "Results": "api.results",
    "Runs": "api.naming",
    "open_results": "api.results",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that the command line starts at once."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
