"""Copulas as heads: the outermost `cop` dependent swaps with the predicate and takes over the clause."""

from lingblame.schemes.swap import demote, promote
from lingblame.schemes.trees import Trees

# Further copulas stay too: on the new head they could not be told from the predicate.
_PHRASE_LEVEL = frozenset(
    {
        *("acl", "amod", "appos", "case", "clf", "compound", "cop", "det", "nmod", "nummod"),
        *("fixed", "flat", "foreign", "goeswith", "mwe", "name"),
    }
)


def forth(trees: Trees, version: int) -> None:
    promote(trees, "cop", _is_clause_level)


def back(trees: Trees, version: int) -> None:
    demote(trees, "cop", "AUX", _is_clause_level)


def _is_clause_level(label: str) -> bool:
    return label not in _PHRASE_LEVEL
