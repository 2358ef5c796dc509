"""The swap of a function word with its head, which the adposition and copula conversions share."""

from collections.abc import Callable
from dataclasses import dataclass

from lingblame.papers.rehbein2017.schemes.trees import Trees

_NOMINAL_TAGS = frozenset({"NOUN", "PROPN"})


@dataclass(frozen=True)
class Swap:
    """A function word takes its head's place and relation, and gives that head its own relation."""

    label: str
    function_tag: str
    """The tag that such a function word typically has."""
    takes: Callable[[str], bool]
    """Whether a dependent with this label leaves the old head for the new one."""
    except_relations: frozenset[str] = frozenset()
    """Subtypes of `label` that are left alone."""

    def forth(self, trees: Trees, version: int) -> None:
        """Promote the outermost function word of each head.

        A word takes part in at most one swap, so the way back can pair words off from the top.
        """
        promoted = set()
        for content in trees.heads_of(self.label):
            candidates = self._candidates(trees, content)
            if candidates and content not in promoted:
                function = max(candidates, key=lambda word: abs(word - content))
                self._swap(trees, function, content)
                promoted.add(function)

    def back(self, trees: Trees, version: int) -> None:
        restored = set()
        for function in trees.heads_of(self.label):
            if function not in restored and (content := self._content_word(trees, function)) is not None:
                self._swap(trees, content, function)
                restored.add(content)

    def _candidates(self, trees: Trees, head: int) -> list[int]:
        words = trees.dependents(head, self.label)
        return [word for word in words if trees.relation[word] not in self.except_relations]

    def _content_word(self, trees: Trees, function: int) -> int | None:
        """The outermost candidate, where possible one that is no function word itself."""
        candidates = self._candidates(trees, function)
        content_words = [word for word in candidates if trees.tag[word] != self.function_tag]
        # A parser may leave the noun on top, as UD has it.
        if not content_words and trees.tag[function] in _NOMINAL_TAGS:
            return None
        return max(content_words or candidates, key=lambda word: abs(word - function), default=None)

    def _swap(self, trees: Trees, dependent: int, head: int) -> None:
        trees.lift(dependent)
        trees.swap_relations(dependent, head)
        for word in trees.dependents(head):
            if self.takes(trees.label[word]):
                trees.attach(word, dependent)
