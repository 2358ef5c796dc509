"""Convert UD trees to the function-head encodings of Rehbein et al. (2017), and back."""

from typing import Protocol

from lingblame.core.corpus import Corpus
from lingblame.formats.trees import require_heads, require_trees
from lingblame.papers.rehbein2017.schemes import coord, cop, prep
from lingblame.papers.rehbein2017.schemes.names import conversions_of
from lingblame.papers.rehbein2017.schemes.trees import Trees
from lingblame.papers.rehbein2017.schemes.versions import detect_version, require_ud
from lingblame.support.errors import LingblameError

__all__ = ["convert", "convert_back", "detect_version", "require_ud"]


class Conversion(Protocol):
    def forth(self, trees: Trees, version: int) -> None: ...

    def back(self, trees: Trees, version: int) -> None: ...


# In the order of application. Chains come first, while `conj` and `cc` are on the words where UD puts them;
# copulas before adpositions, so that "is in town" reads from the top down.
REGISTRY: dict[str, Conversion] = {
    "coord": coord,
    "cop": cop,
    "prep": prep,
}


def convert(corpus: Corpus, encoding: str, version: int) -> Corpus:
    """Re-encode a corpus of UD trees. Only heads and relations change; `orig` passes any corpus through."""
    conversions = _conversions(encoding, version)
    if not conversions:
        return corpus
    require_trees(corpus)
    require_ud(corpus)
    trees = Trees(corpus)
    for conversion in conversions:
        conversion.forth(trees, version)
    return trees.written_to(corpus)


def convert_back(corpus: Corpus, encoding: str, version: int) -> Corpus:
    """Return to UD from heads, labels and tags alone, so that a parser's output will do.

    Any labels and any number of roots pass. Words that do not reach a root are left as they are.
    """
    conversions = _conversions(encoding, version)
    if not conversions:
        return corpus
    require_heads(corpus)
    trees = Trees(corpus)
    for conversion in reversed(conversions):
        conversion.back(trees, version)
    return trees.written_to(corpus)


def _conversions(encoding: str, version: int) -> list[Conversion]:
    if version not in (1, 2):
        raise LingblameError(f"the version of UD must be 1 or 2, not {version!r}")
    names = conversions_of(encoding)
    return [conversion for name, conversion in REGISTRY.items() if name in names]
