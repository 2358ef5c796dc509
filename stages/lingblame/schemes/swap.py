"""The swap of a function word with its head, which the adposition and copula conversions share."""

from collections.abc import Callable

from lingblame.schemes.trees import Trees

_NOMINAL_TAGS = frozenset({"NOUN", "PROPN"})

Follows = Callable[[str], bool]
"""Whether a dependent with this label leaves the old head for the new one."""


def promote(trees: Trees, label: str, follows: Follows | None = None) -> None:
    """Swap each word with its outermost `label` dependent.

    A word takes part in at most one swap, so the way back can pair words off from the top.
    """
    promoted = set()
    for content in trees.heads_of(label):
        if content not in promoted:
            function = max(trees.dependents(content, label), key=lambda word: abs(word - content))
            _swap(trees, function, content, follows)
            promoted.add(function)


def demote(trees: Trees, label: str, function_tag: str, follows: Follows | None = None) -> None:
    """Undo `promote`. Of several `label` dependents, one without `function_tag` is the content word."""
    restored = set()
    for function in trees.heads_of(label):
        if function in restored:
            continue
        content = max(
            trees.dependents(function, label),
            key=lambda word: (trees.tag[word] != function_tag, abs(word - function)),
        )
        # A parser may leave the noun on top, as UD has it.
        if trees.tag[function] in _NOMINAL_TAGS and trees.tag[content] == function_tag:
            continue
        _swap(trees, content, function, follows)
        restored.add(content)


def _swap(trees: Trees, dependent: int, head: int, follows: Follows | None) -> None:
    trees.lift(dependent)
    trees.swap_relations(dependent, head)
    if follows:
        for word in trees.dependents(head):
            if follows(trees.label[word]):
                trees.attach(word, dependent)
