"""Adpositions as heads: the outermost `case` dependent swaps with its head, and nothing else moves."""

from lingblame.schemes.swap import demote, promote
from lingblame.schemes.trees import Trees


def forth(trees: Trees, version: int) -> None:
    promote(trees, "case")


def back(trees: Trees, version: int) -> None:
    demote(trees, "case", "ADP")
