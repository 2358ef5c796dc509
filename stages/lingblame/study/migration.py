"""Bring a params.yaml of format 1 to format 2, with the same meaning.

The document is edited in place, so it keeps its comments and the line numbers that messages name.
What is malformed is passed over, for the model to refuse.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any, Final

from ruamel.yaml.comments import CommentedMap

from lingblame.sources.ud_pins import RENAMED
from lingblame.study.named_sources import SECTION, SECTIONS_WITH_FILES, UD_PINS, checked_sources, files_of
from lingblame.support.conditions import with_own_loss
from lingblame.support.wording import listed

FORMAT: Final = 2

_ANNOTATION = re.compile(r"^(-?)\s*annotation$", re.IGNORECASE)
_SEGMENTATION = re.compile(r"\bforced_by\s*(==?|<>|!=)\s*'segmentation'")
_MOVES = {
    # LINDAT, whose handles start with 11234, answers its older addresses with a web page.
    r"/xmlui/bitstream/handle/(11234/[^?#]*).*": r"/server/api/core/bitstreams/handle/\1",
    r"/unimorph/uig/master/": "/unimorph/uig/main/",
    **{f"/UniversalDependencies/{old}/": f"/UniversalDependencies/{new}/" for old, new in RENAMED.items()},
}


def migrate(document: CommentedMap) -> list[str]:
    """A file without the key `format` has format 1. Return notes on the defaults that have since changed."""
    if document.get("format", 1) != 1:
        return []
    if "format" in document:
        document["format"] = FORMAT
    else:
        document.insert(0, "format", FORMAT)
    _move_addresses(document)
    verbatim = []
    for name, corpus in _corpora(document.get("corpora")):
        if isinstance(corpus.get("ignore"), str):
            corpus["ignore"] = [corpus["ignore"]]
        _rename(corpus.get("hypotheses"), with_own_loss)
        _rename(corpus.get("hypotheses"), _with_both_boundaries)
        if corpus.get("task", "udp") == "udp":
            _rename(corpus.get("hypotheses"), partial(_ANNOTATION.sub, r"\1rare_construction"))
        if corpus.get("task") == "asr" and "normalize" not in corpus:
            corpus.insert(0, "normalize", False)
            verbatim.append(str(name))
    note = (
        "asr now normalises case and punctuation, in a params.yaml that says `format: 2`. This one did not, "
        f"so these corpora keep their figures, with `normalize: false`: {listed(verbatim)}"
    )
    return [note] if verbatim else []


def current_address(url: str) -> str:
    for old, new in _MOVES.items():
        url = re.sub(old, new, url)
    return url


def _corpora(entries: Any) -> Iterator[tuple[Any, CommentedMap]]:
    for name, entry in entries.items() if isinstance(entries, dict) else ():
        if isinstance(entry, CommentedMap):
            yield from _corpora(entry["members"]) if "members" in entry else [(name, entry)]


def _rename(node: Any, renamed: Callable[[str], str]) -> None:
    """In the conditions and controls of hypotheses."""
    for key in _keys(node):
        if not isinstance(node[key], str):
            _rename(node[key], renamed)
        elif renamed(node[key]) != node[key]:
            node[key] = renamed(node[key])


def _with_both_boundaries(condition: str) -> str:
    """The cause `segmentation` is now two."""
    both = "IN ('tokenisation', 'sentence_splitting')"
    return _SEGMENTATION.sub(
        lambda found: f"forced_by {'NOT ' * (found[1] in ('<>', '!='))}{both}", condition
    )


def _keys(node: Any) -> list[Any]:
    return list(node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ())


def _move_addresses(document: CommentedMap) -> None:
    sources: dict[str, dict[str, Any]] = {}
    _rewrite(document.get(SECTION), sources)
    with suppress(ValueError):
        for name, source in checked_sources(document.get(SECTION) or {}).items():
            if source.get(UD_PINS) and (old := "/UniversalDependencies/{repository}/") in source.get(
                "url", ""
            ):
                source["url"] = source["url"].replace(old, "/UniversalDependencies/{current_repository}/")
                document[SECTION][name]["url"] = source["url"]
            sources[name] = source
        for section in SECTIONS_WITH_FILES:
            _rewrite(document.get(section), sources)


def _rewrite(node: Any, sources: dict[str, dict[str, Any]]) -> None:
    """A `source:name` is written out where only that name's address has moved."""
    for key in _keys(node):
        if not isinstance(value := node[key], str):
            _rewrite(value, sources)
        elif value.startswith(("http://", "https://")):
            if current_address(value) != value:
                node[key] = current_address(value)
        else:
            file, *more = files_of(value, sources)
            if not more and isinstance(file, dict) and current_address(url := file.get("url", "")) != url:
                node[key] = file | {"url": current_address(url)}
