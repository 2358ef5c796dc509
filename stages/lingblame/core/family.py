"""A family of features: how it is read off the words, and what it may be used for."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple, Protocol

from numpy.typing import NDArray

from lingblame.core.corpus import Corpus
from lingblame.support.arrays import Ints

if TYPE_CHECKING:
    from lingblame.features.table import FeatureTable
    from lingblame.features.vocabulary import Vocabulary
    from lingblame.formats.inputs import Input

MORPHOLOGY = "morphology"
"""The line of the budget that has parts."""

Role = Literal["control", "morphology", "other"]
Column = NDArray[Any]
"""One value for each gold word: booleans, integers, floats (NaN if unknown) or text (None if unknown)."""


class WordType(NamedTuple):
    form: str
    lemma: str
    upos: str
    feats: str


@dataclass(frozen=True)
class TypeFamily:
    """Binary features of a word type, such as `U:Case=Gen`. These are the paper's, and feed its forest."""

    level: ClassVar[str] = "type"
    name: str
    role: Role
    categories: tuple[str, ...]
    """What precedes `=` in its features. A category that ends in `:` stands for all that start so."""
    extract: Callable[[WordType, "Vocabulary"], Iterable[str]]
    wording: Mapping[str, str] = field(default_factory=dict)
    """For a feature, what completes "words with ..."."""


@dataclass(frozen=True)
class Cause:
    """Makes a column a cause of the error budget. Columns whose causes share a name are one line."""

    name: str
    title: str
    """Completes "... costs 3 points", as in "arc length"."""
    levels: tuple[str, ...] = ()
    """For text, the values in order, with the reference first. Without any, the cause is unordered."""
    bins: tuple[float, ...] = ()
    """For numbers, where each level starts. Without any, they are quartiles, and unordered."""
    reference_bin: int | None = 0
    """None if the cause is unordered, so that it is costed against its easiest fifth."""
    reference: str = ""
    """The reference level, to complete "words with ...". Without it, the column's title and value serve."""
    exposed: str = ""
    """Likewise for all the other levels together, as in "an arc of length 2 or more"."""
    related: tuple[str, ...] = ()
    """Other columns of `words` that say much the same. A hypothesis on them is not adjusted for the cause."""
    is_mediator: bool = False
    """Whether other causes act through it, so that their costs are also given without it."""
    trees_only: bool = False
    """Whether it is a cause only where the task is to predict the tree."""
    part_of: str = ""
    """The line that it belongs to, if it is none of its own."""
    costs_missing: bool = False
    """Whether to have no value is a value like any other. Otherwise such words are only adjusted for."""

    @property
    def line(self) -> str:
        return self.part_of or self.name

    @property
    def is_ordered(self) -> bool:
        """Whether it has a reference level."""
        return bool(self.levels or self.bins) and self.reference_bin is not None


@dataclass(frozen=True)
class ColumnUse:
    """What a column of the view `words` means, and which analyses take it."""

    title: str
    """Completes "words with the ... X", as in "gold relation"."""
    sliced: bool = False
    """Whether each value is a term of slices, as `column=value`."""
    cause: Cause | None = None
    role: Role = "other"
    """The budget adjusts for a `control`, and gives it no cost."""
    phrases: Mapping[str, str] = field(default_factory=dict, hash=False)
    """For a value, what completes "words with ...", where the title and the value would read badly."""
    is_users: bool = False
    """Whether the user gave the values, which may then restate the outcome."""


@dataclass(frozen=True)
class WordColumn:
    values: Column
    use: ColumnUse
    notes: tuple[str, ...] = ()
    """What the user should know of it, such as why it is no cause."""


class OwnWords(Protocol):
    """An output's own words, with the index of each one's gold word, or -1."""

    @property
    def words(self) -> Corpus: ...

    @property
    def gold_word(self) -> Ints: ...


@dataclass(frozen=True)
class Context:
    """All that a feature of a token may depend on."""

    words: Corpus
    """The gold words, with gold's or a tagger's tags, and any trees in the encoding of the output."""
    train: Corpus | None = None
    """What the system was trained on, where that is known."""
    inputs: Sequence["Input"] = ()
    """The user's files with the roles `tokenizer` and `columns`."""
    predicted: Mapping[str, Column] = field(default_factory=dict)
    """For a family `per_output`: `Evaluation.predicted`."""
    output: OwnWords | None = None
    """Likewise: `Evaluation.output_words`."""
    text: tuple[Corpus, "FeatureTable"] | None = None
    """Where each of `words` is a whole text: its own words, annotated, and their features."""
    vocabulary: "Vocabulary | None" = None
    sentence: str = "sentence"
    """What the task calls one, such as "utterance"."""


@dataclass(frozen=True)
class TokenFamily:
    """Columns of the view `words`, which may depend on the sentence and on the system.

    None enters the paper's figures. `extract` returns no column where the family does not apply.
    """

    level: ClassVar[str] = "token"
    name: str
    extract: Callable[[Context], Mapping[str, WordColumn]]
    per_output: bool = False
    """Whether it reads `Context.predicted`. Otherwise the outputs of a corpus share its columns."""
    prefix_on_clash: str | None = None
    """For names that the user chose: what precedes one that is taken. Without it, a clash is refused."""


Family = TypeFamily | TokenFamily
