"""The preset studies."""

from importlib import import_module

from lingblame.errors import LingblameError
from lingblame.study.presets.preset import Preset

_MODULES = {
    "quickstart": ("quickstart", "preset"),
    "bollmann2021": ("bollmann", "preset"),
    "rehbein2017": ("rehbein", "preset"),
    "rehbein2017-extended": ("rehbein", "extended_preset"),
    "sud": ("sud", "preset"),
    "ud": ("ud", "preset"),
}


def load_preset(name: str) -> Preset:
    if name not in _MODULES:
        raise LingblameError(f"unknown study {name!r}; choose from {', '.join(_MODULES)}")
    module, function = _MODULES[name]
    preset: Preset = getattr(import_module(f"{__name__}.{module}"), function)()
    return preset
