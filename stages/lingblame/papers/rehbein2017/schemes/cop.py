"""Copulas as heads: the outermost `cop` dependent swaps with the predicate and takes over the clause."""

from lingblame.papers.rehbein2017.schemes.swap import Swap

# Further copulas stay too: on the new head they could not be told from the predicate.
_PHRASE_LEVEL = frozenset(
    {
        *("acl", "amod", "appos", "case", "clf", "compound", "cop", "det", "nmod", "nummod"),
        *("fixed", "flat", "foreign", "goeswith", "mwe", "name"),
    }
)

_SWAP = Swap("cop", function_tag="AUX", takes=lambda label: label not in _PHRASE_LEVEL)
forth = _SWAP.forth
back = _SWAP.back
