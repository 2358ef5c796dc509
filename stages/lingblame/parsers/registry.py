"""Find a parser's module by its kind. A module is imported only when its parser is trained."""

from importlib import import_module

from lingblame.errors import LingblameError
from lingblame.formats.corpus import Corpus
from lingblame.parsers.protocol import Parser, Progress
from lingblame.parsers.settings import ParserSettings

MODULES: dict[str, str] = {
    "transition": "lingblame.parsers.transition",
    "graph": "lingblame.parsers.graph",
    "head-selection": "lingblame.parsers.head_selection",
    "udpipe": "lingblame.parsers.udpipe",
    "command": "lingblame.parsers.command",
}
"""Each module has `train(settings, train, dev, seed, progress)`, which returns a `Parser`."""

_EXTRAS = {"torch": "neural", "ufal": "udpipe", "ufal.udpipe": "udpipe"}


def train_parser(
    settings: ParserSettings, train: Corpus, dev: Corpus, seed: int, progress: Progress | None = None
) -> Parser:
    try:
        module = import_module(MODULES[settings.kind])
    except ModuleNotFoundError as error:
        if error.name not in _EXTRAS:
            raise
        extra = _EXTRAS[error.name]
        raise LingblameError(
            f"the {settings.kind} parser needs the `{extra}` extra: run `pip install 'lingblame[{extra}]'`, "
            f"or `pip install '.[{extra}]'` in a clone"
        ) from error
    parser: Parser = module.train(settings, train, dev, seed, progress)
    return parser
