"""Find a parser's module by its kind. A module is imported only when its parser is trained."""

from importlib import import_module

from lingblame.core.corpus import Corpus
from lingblame.papers.rehbein2017.parsers.protocol import Parser, Progress
from lingblame.papers.rehbein2017.parsers.settings import ParserSettings
from lingblame.support.errors import LingblameError

MODULES: dict[str, str] = {
    "transition": "lingblame.papers.rehbein2017.parsers.transition",
    "graph": "lingblame.papers.rehbein2017.parsers.graph",
    "head-selection": "lingblame.papers.rehbein2017.parsers.head_selection",
    "udpipe": "lingblame.papers.rehbein2017.parsers.udpipe",
    "command": "lingblame.papers.rehbein2017.parsers.command",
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
