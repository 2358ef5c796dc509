"""The preset studies."""

from lingblame.core.papers import paper_modules
from lingblame.study.presets import quickstart, ud
from lingblame.study.presets.preset import Preset
from lingblame.support.errors import LingblameError


def load_preset(name: str) -> Preset:
    of_papers = {key: make for paper in paper_modules("presets") for key, make in paper.PRESETS.items()}
    presets = {"quickstart": quickstart.preset, **of_papers, "ud": ud.preset}
    if name not in presets:
        raise LingblameError(f"unknown study {name!r}; choose from {', '.join(presets)}")
    preset: Preset = presets[name]()
    return preset
