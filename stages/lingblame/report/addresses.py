"""Where things lie in a report. Names are the user's, so none reaches a path as it is."""

import re
from functools import cache
from urllib.parse import urlencode

from lingblame.hashes import hash_bytes

FIRST_PAGE = "index.html"
_PLAIN = re.compile(r"[a-z0-9][a-z0-9_-]{0,39}")


@cache
def slug(name: str) -> str:
    """Different names get different slugs, also on a file system that ignores case."""
    if _PLAIN.fullmatch(name):
        return name
    readable = re.sub(r"[^a-z0-9_-]+", "-", name.lower()).strip("-_")[:30] or "x"
    return f"{readable}.{hash_bytes(name.encode())[:8]}"


def corpus_page(corpus: str) -> str:
    return f"{_folder(corpus)}/index.html"


def output_page(corpus: str, system: str) -> str:
    return f"{_folder(corpus)}/system-{slug(system)}.html"


def examples_script(corpus: str) -> str:
    return f"{_folder(corpus)}/examples.js"


def examples(corpus: str | None = None, **conditions: str) -> str:
    """A request for sentences, which `examples.js` explains and answers. The page's scope fills its gaps."""
    return urlencode(({"script": examples_script(corpus)} if corpus else {}) | conditions, safe="/:")


def export_stem(name: str) -> str:
    """The path of a figure or table of the first page, without its suffix."""
    return f"site/exports/{name}"


def _folder(corpus: str) -> str:
    return f"site/corpora/corpus-{slug(corpus)}"
