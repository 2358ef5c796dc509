"""Where things lie in a report. Names are the user's, so none reaches a path as it is."""

import re
from functools import cache, lru_cache
from urllib.parse import quote_plus

from lingblame.support.files import hash_bytes

FIRST_PAGE = "index.html"
EXPORTS = "site/exports"
EXAMPLES = "#examples?"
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


def examples(corpus: str, *conditions: str, **request: str | None) -> str:
    """The address of some sentences, on any page. `Corpus.find` in corpus.js lists the keys of a request."""
    parts = [f"{EXAMPLES}corpus={slug(corpus)}"]
    parts += [f"{key}={_quoted(value)}" for key, value in request.items() if value is not None]
    parts += [f"where={condition_key(each)}" for each in dict.fromkeys(conditions)]
    return "&".join(parts)


def table(name: str, search: str) -> str:
    """The rows of a table on the same page that hold these words."""
    return f"#table-{name}?{_quoted(search)}"


@lru_cache(maxsize=4096)
def condition_key(condition: str) -> str:
    """A condition can be thousands of characters long. Its key is the same in every report."""
    return hash_bytes(condition.encode())[:10]


def resolved(address: str, root: str) -> str:
    """An address as it is written on a page from which `root` leads to the report's folder."""
    return address if address.startswith("#") else root + address


@lru_cache(maxsize=4096)
def _quoted(text: str) -> str:
    return quote_plus(text, safe="():,")


def _folder(corpus: str) -> str:
    return f"site/corpora/corpus-{slug(corpus)}"
