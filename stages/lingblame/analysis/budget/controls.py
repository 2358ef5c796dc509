"""What a hypothesis is adjusted for."""

import re

import numpy as np
from scipy.sparse import csr_array

from lingblame.analysis.budget.causes import FLAGS, MORPHOLOGY, POS, category_factor, counted_words
from lingblame.analysis.budget.factors import Factor, column_factor
from lingblame.analysis.budget.model import FORMS, Model, adjusted
from lingblame.analysis.context import Diagnosis, Select
from lingblame.analysis.settings import Hypothesis
from lingblame.core.family import Cause, Column
from lingblame.support.arrays import Bools
from lingblame.support.errors import LingblameError

_SAME_THING = 0.9
"""A factor that explains this share of the variance of a selection is the selection, by another name."""
_TOKEN = re.compile(r"""'(?:[^']|'')*'|"((?:[^"]|"")*)"|(\w+)""")
_FEW_FORMS = 20
"""A condition that names fewer forms is about those very words, and not about a class of words."""
_JUDGED = frozenset({"predicted_head", "predicted_relation", "predicted_label"})

OUTCOMES = frozenset({"is_error", "error_kind"})


def mentioned(where: str) -> set[str]:
    """The names in an expression, in lower case."""
    return {(quoted.replace('""', '"') or bare).lower() for quoted, bare in _TOKEN.findall(where)}


def controlled(
    diagnosis: Diagnosis, select: Select, output: str, hypothesis: Hypothesis, marks: Bools
) -> Model:
    """The budget's model, with the user's controls, and without the causes that would explain the words away.

    Those are the mediators and whatever the hypothesis itself is about.
    """
    model, names = adjusted(diagnosis, output), mentioned(hypothesis.where)
    without = {"word_length"} if "form" in names else set()
    if names & {"form", "lemma"} and len(np.unique(model.forms[marks])) < _FEW_FORMS:
        without.add(FORMS)
    for factor in model.factors:
        is_named = not factor.is_control and names & {column.lower() for column in factor.columns}
        if is_named or factor.cause.is_mediator or _explained(model, factor, marks) >= _SAME_THING:
            without.add(factor.cause.name)
    # Their levels are nested in the part of speech.
    without |= {MORPHOLOGY, FLAGS} if POS in without else set()
    known = {name.lower(): name for name in (FORMS, *(factor.cause.name for factor in model.factors))}
    added = []
    for control in hypothesis.control:
        name = control.removeprefix("-").strip().lower()
        if name in known:
            (without.add if control.startswith("-") else without.discard)(known[name])
        elif control.startswith("-"):
            raise LingblameError(f"control {control}: names none of {', '.join(known.values())}")
        elif answers := mentioned(control) & (OUTCOMES | _JUDGED):
            raise LingblameError(
                f"control {control}: {min(answers)} is what is judged, so it would explain any error away"
            )
        else:
            added.append(_control(diagnosis, select, output, control))
    return model.changed(without, added)


def _explained(model: Model, factor: Factor, marks: Bools) -> float:
    """The R squared of the marks on the factor's levels."""
    inside = marks[model.words].astype(np.float64)
    if not len(inside) or not inside.var():
        return 0.0
    row, level = model.marks(factor)
    design = csr_array((np.ones(len(row)), (row, level)), (len(inside), len(factor.levels)))
    means, moments = design.sum(axis=0) / len(inside), design.T @ (inside - inside.mean()) / len(inside)
    covariance = (design.T @ design).toarray() / len(inside) - np.outer(means, means)
    return float(moments @ np.linalg.solve(covariance + 1e-9 * np.eye(len(means)), moments) / inside.var())


def _control(diagnosis: Diagnosis, select: Select, output: str, control: str) -> Factor:
    """A column of `words`, a category of features such as `Case`, or a condition."""
    corpus, counted, cause = diagnosis.corpus, diagnosis.shared(counted_words), Cause(control, control)
    own = corpus.outputs[output]
    words, evaluation = own.words, own.evaluation
    columns: dict[str, Column] = {
        **{name: getattr(words, name) for name in ("lemma", "upos", "feats", "position")},
        **({"head": words.head, "relation": words.relation} if words.has_trees else {}),
        **({} if evaluation.label is None else {"label": evaluation.label}),
        **{f"predicted_{name}": values for name, values in evaluation.predicted.items()},
        **{name: values[words.sentence] for name, values in words.metadata.items()},
        **{name.lower(): column.values for name, column in own.columns.items()},
    }
    if (name := control.strip().strip('"').lower()) in columns:
        return column_factor(control, control, columns[name], cause, counted, is_control=True)
    for category in (control, f"U:{control}"):
        if corpus.features.in_categories(category).any():
            return category_factor(corpus, category, cause, counted)
    try:
        marks = select(control)[output]
    except LingblameError as fault:
        raise LingblameError(
            f"a control must be a cause, a column of words or a condition; {fault}"
        ) from None
    return column_factor(control, control, marks, cause, counted, is_control=True)
