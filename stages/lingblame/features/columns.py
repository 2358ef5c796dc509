"""The columns that the token families add to the view `words`."""

from collections.abc import Iterable

from lingblame.core.family import Context, TokenFamily, WordColumn
from lingblame.support.errors import LingblameError

FIXED_COLUMNS = frozenset(
    {
        *("task", "corpus", "language", "system", "sentence", "position", "form", "lemma", "upos", "feats"),
        *("is_error", "label", "head", "relation", "error_kind", "forced_by", "in_budget", "features"),
        *("predicted_label", "predicted_head", "predicted_relation", "predicted_lemma", "predicted_upos"),
        *("predicted_feats", "sent_id", "document", "segment", "source", "word_type", "line"),
        *("parser", "encoding", "seed", "column_set", "written_by", "unit"),
    }
)
"""What the view `words` and the tables behind it have, whatever the families."""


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
            columns[name] = column
    return columns
