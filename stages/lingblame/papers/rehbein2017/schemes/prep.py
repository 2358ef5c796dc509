"""Adpositions as heads: the outermost `case` dependent swaps with its head, and nothing else moves."""

from lingblame.papers.rehbein2017.schemes.swap import Swap

# The Chinese treebank has these for particles and the parts of derived words; `case:suff` is even the stem.
_NO_ADPOSITIONS = frozenset({"case:aspect", "case:dec", "case:pref", "case:suff"})

_SWAP = Swap("case", function_tag="ADP", takes=lambda label: False, except_relations=_NO_ADPOSITIONS)
forth = _SWAP.forth
back = _SWAP.back
