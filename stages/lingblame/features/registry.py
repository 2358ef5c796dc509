"""The families of features that every corpus gets, and the columns that they add to the view `words`."""

from collections.abc import Iterable
from dataclasses import replace

from lingblame.core.family import Context, TokenFamily, TypeFamily, WordColumn
from lingblame.features.frequency import ZIPF
from lingblame.features.preprocessing import OWN_TAGS, SENTENCE_SPLITS
from lingblame.features.subwords import SUBWORDS
from lingblame.features.syntax import ARCS, HEADS, SENTENCE_LENGTH
from lingblame.features.training import CONSTRUCTIONS, RARITY
from lingblame.features.user_columns import METADATA, USER_COLUMNS
from lingblame.features.word_types import AMBIGUITY, EDITS, FEATS, FREQUENCY, LENGTH, PART_OF_SPEECH
from lingblame.support.errors import LingblameError

TYPE_FAMILIES: tuple[TypeFamily, ...] = (PART_OF_SPEECH, FEATS, AMBIGUITY, EDITS, LENGTH, FREQUENCY)
TOKEN_FAMILIES: list[TokenFamily] = [
    ARCS,
    SENTENCE_LENGTH,
    RARITY,
    ZIPF,
    HEADS,
    CONSTRUCTIONS,
    OWN_TAGS,
    SENTENCE_SPLITS,
    SUBWORDS,
    # The user names the columns of these. They come last, so that a clash of names is blamed on them.
    METADATA,
    USER_COLUMNS,
]
"""A task may add its own."""

CONTROL = tuple(each for family in TYPE_FAMILIES if family.role == "control" for each in family.categories)
"""The categories that the paper's control classifier sees."""

FIXED_COLUMNS = frozenset(
    {
        *("task", "corpus", "language", "system", "sentence", "position", "form", "lemma", "upos", "feats"),
        *("is_error", "label", "head", "relation", "error_kind", "forced_by", "in_budget", "features"),
        *("predicted_label", "predicted_head", "predicted_relation", "predicted_lemma", "predicted_upos"),
        *("predicted_feats", "sent_id", "document", "segment", "source", "word_type", "line"),
        *("parser", "encoding", "seed", "column_set", "written_by", "unit", "loss", "output_variant"),
    }
)
"""What the view `words` and the tables behind it have, whatever the families."""


def family_of(feature: str) -> TypeFamily | None:
    """The family of a feature or a category, such as `U:Case=Gen` or `EDIT`."""
    category = feature.partition("=")[0]
    names = (category, category.partition(":")[0] + ":")
    return next((family for name in names for family in TYPE_FAMILIES if name in family.categories), None)


def extract_columns(
    families: Iterable[TokenFamily], context: Context, taken: Iterable[str] = ()
) -> dict[str, WordColumn]:
    """SQL ignores the case of names, so two that differ only in case clash."""
    used = {name.lower() for name in (*FIXED_COLUMNS, *taken)}
    columns = {}
    for family in families:
        for own, column in family.extract(context).items():
            name = f"{family.prefix_on_clash or ''}{own}" if own.lower() in used else own
            if name.lower() in used:
                raise LingblameError(
                    f"{family.name}: the view words has a column {name} already; rename yours"
                )
            used.add(name.lower())
            renamed = f"the view words has a column {own} already, so yours is called {name}"
            is_news = name != own and column.use.is_users
            columns[name] = replace(column, notes=(*column.notes, renamed)) if is_news else column
    return columns
