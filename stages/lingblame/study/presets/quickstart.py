"""The study of the repository's own params.yaml."""

from importlib.resources import files

from ruamel.yaml import YAML

from lingblame.study.presets.preset import Preset


def preset() -> Preset:
    """The document keeps the file's comments, which describe it."""
    text = files(__package__).joinpath("quickstart.yaml").read_text(encoding="utf-8")
    return Preset("", YAML().load(text))
