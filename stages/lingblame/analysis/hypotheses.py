"""The user's own hypotheses: what certain words cost, beyond the budget's other causes and the controls."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from lingblame.analysis.budget.causes import FLAGS, POS, category_factor, counted_words
from lingblame.analysis.budget.factors import Factor, column_factor
from lingblame.analysis.budget.findings import finding, with_interval
from lingblame.analysis.budget.model import FORMS, MIN_ERRORS, Model
from lingblame.analysis.context import CorpusAnalysis, Select
from lingblame.analysis.settings import Hypothesis
from lingblame.core.estimate import Estimate, mean_over_seeds
from lingblame.core.family import MORPHOLOGY, Cause, Column
from lingblame.core.findings import Finding, findings_table
from lingblame.core.items import Items
from lingblame.core.scale import Scale
from lingblame.features.preprocessing import TAGS
from lingblame.features.word_types import FEATS_COLUMNS
from lingblame.stats.clusters import MIN_SENTENCES
from lingblame.stats.comparison import holm
from lingblame.stats.resampling import ALPHA
from lingblame.support import wording
from lingblame.support.arrays import Bools, Floats
from lingblame.support.conditions import OUTCOMES
from lingblame.support.errors import LingblameError
from lingblame.support.tables import Tables

_CLEAR = 0.01
"""A p-value above it is weak evidence, though it may be significant."""
_OPTIONS = {"seen": "--train", "subwords": "--tokenizer"}
"""The columns of `words` that exist, but are empty, without their input."""
_FEW_FORMS = 20
"""A condition that names fewer forms is about those very words, and not about a class of words."""
_JUDGED = frozenset({"predicted_head", "predicted_relation", "predicted_label"})
_OF_THE_ARC = ("arc_length", "projectivity")
"""A construction is hard through these, as conjuncts are through their long arcs."""


@dataclass(frozen=True)
class _Selection:
    """A hypothesis, with the words that it selects in each output and the columns that it reads."""

    hypothesis: Hypothesis
    marks: Mapping[str, Bools]
    columns: frozenset[str]


@dataclass(frozen=True)
class _Test:
    row: dict[str, Any]
    cost: Estimate | None = None
    with_indirect: Estimate | None = None
    mediators: tuple[str, ...] = ()
    """The titles of the causes that `with_indirect` is not adjusted for."""


def analyse(analysis: CorpusAnalysis) -> Tables:
    tests = _tests(analysis, analysis.hypotheses, analysis.corpus.subjects)
    findings = (_finding(test, analysis.corpus.task.scale) for test in tests)
    return {"hypotheses": [test.row for test in tests], **findings_table(findings)}


def hypothesis_rows(
    analysis: CorpusAnalysis, hypotheses: Mapping[str, Hypothesis], outputs: Iterable[str] | None = None
) -> list[dict[str, Any]]:
    """Rows of the table `hypotheses`, by default for all outputs and systems."""
    return [test.row for test in _tests(analysis, hypotheses, outputs or analysis.corpus.subjects)]


def _tests(
    analysis: CorpusAnalysis, hypotheses: Mapping[str, Hypothesis], outputs: Iterable[str]
) -> list[_Test]:
    if not (select := analysis.select):
        return []
    by_output: dict[str, list[_Test]] = {output: [] for output in outputs}
    for name, hypothesis in hypotheses.items():
        try:
            selection = _Selection(hypothesis, select(hypothesis.where), select.columns(hypothesis.where))
            runs = dict.fromkeys(run for each in by_output for run in analysis.corpus.runs_of(each))
            of_run = {run: _test(analysis, run, name, selection, select) for run in runs}
            for each, tests in by_output.items():
                tests.append(_over_runs(each, [of_run[run] for run in analysis.corpus.runs_of(each)]))
        except LingblameError as fault:
            named = "" if name == hypothesis.where else f"hypothesis {name}: "
            raise LingblameError(f"{named}{fault}") from None
    for tests in by_output.values():
        tested = [test.row for test in tests if test.cost]
        for row, p_value in zip(tested, holm(np.array([row["p_unadjusted"] for row in tested])), strict=True):
            row["p_value"] = float(p_value)
    return [test for tests in by_output.values() for test in tests]


def _test(analysis: CorpusAnalysis, output: str, name: str, selection: _Selection, select: Select) -> _Test:
    model, marks = _controlled(analysis, output, selection, select), selection.marks[output]
    items = analysis.corpus.outputs[output].evaluation.items
    judged = items.labelled & items.in_budget
    chosen, others = items.loss[judged & marks], items.loss[judged & ~marks]
    row = {
        "name": name,
        "tokens": len(chosen),
        "error_rate": _mean(chosen),
        **dict.fromkeys(("points", "low", "high", "p_value", "p_unadjusted"), np.nan),
        "errors": model.scale.link.errors(float(chosen.sum())),
        "other_error_rate": _mean(others),
        "raw_points": np.nan,
        "controls": ", ".join(
            dict.fromkeys([*(each.cause.name for each in model.factors), *[FORMS] * model.has_intercepts])
        ),
        "where": selection.hypothesis.where,
        "reason": _reason(analysis, output, selection),
    }
    if row["reason"]:
        return _Test(row)
    cost, inside = model.cost_of(marks), marks[model.words]
    raw = model.points * inside.sum() * (model.loss[inside].mean() - model.loss[~inside].mean())
    asked = {control.strip().lower() for control in selection.hypothesis.control}
    causes = [each.cause for each in model.factors if each.cause.name not in asked]
    mediators = {each.name: each.title for each in causes if each.is_mediator or each.name in _OF_THE_ARC}
    whole = model.changed(mediators).cost_of(marks) if mediators else cost
    return _Test({**row, "raw_points": float(raw)}, cost, whole, tuple(mediators.values()))


def _over_runs(system: str, runs: Sequence[_Test]) -> _Test:
    """The mean, which takes a cost in each of them."""
    first = next((each for each in runs if not each.cost), runs[0])
    row = {"system": system, **first.row}
    for key in ("tokens", "errors", "error_rate", "other_error_rate", "raw_points"):
        if row[key] is not None:
            mean = float(np.mean([each.row[key] for each in runs]))
            row[key] = round(mean) if isinstance(row[key], int) else mean
    if not first.cost:
        return _Test(row)
    cost = mean_over_seeds([each.cost for each in runs if each.cost])
    whole = mean_over_seeds([each.with_indirect for each in runs if each.with_indirect])
    for key in ("points", "low", "high"):
        row |= {key: getattr(cost, key), f"{key}_with_indirect": getattr(whole, key)}
    return _Test(row | {"p_unadjusted": cost.p_value}, cost, whole, first.mediators)


def why_circular(columns: frozenset[str], marks: Bools, items: Items, scale: Scale) -> str | None:
    """Whether a condition reads the outcome, or restates it as `predicted_head <> head` does."""
    if outcomes := columns & OUTCOMES:
        return f"it is circular, since it selects {scale.items} by {min(outcomes)}"
    predicted, is_free = (
        sorted(name for name in columns if name.startswith("predicted_")),
        items.in_budget & (items.forced_by == ""),
    )
    sides = (items.lost[is_free & side] for side in (marks, ~marks))
    if predicted and scale.link.is_binary and any(len(each) >= MIN_ERRORS and each.all() for each in sides):
        return f"it is circular, since {predicted[0]} tells which {scale.items} are wrong"
    return None


def _reason(analysis: CorpusAnalysis, output: str, selection: _Selection) -> str | None:
    model, names, marks = analysis.budgets.model(output), selection.columns, selection.marks[output]
    own = analysis.corpus.outputs[output]
    if reason := why_circular(names, marks, own.evaluation.items, model.scale):
        return reason
    if empty := names & _OPTIONS.keys() - own.columns.keys():
        return f"the column {min(empty)} is empty without {_OPTIONS[min(empty)]}"
    for verb, side in (("selects", marks[model.words]), ("leaves out", ~marks[model.words])):
        sentences = model.clusters.sentences_with(model.words[side])
        if sentences < MIN_SENTENCES:
            found = wording.counted(sentences, analysis.corpus.task.wording.sentence)
            return f"it {verb} scored {model.scale.items} in {found}, where {MIN_SENTENCES} are needed"
    return model.reason


def _mean(loss: Floats) -> float:
    return float(loss.mean()) if len(loss) else np.nan


def _finding(test: _Test, scale: Scale) -> Finding:
    row, cost = test.row, test.cost
    system, name, where = row["system"], row["name"], row["where"]
    if cost is None or (whole := test.with_indirect) is None:
        text = f"The hypothesis {name} cannot be tested on {system}: {row['reason']}."
        return Finding("hypothesis", text, system, where=where, topic=name)
    verdict = "is not supported" if row["p_value"] > ALPHA else "holds" if cost.points > 0 else "is reversed"
    is_indirect = whole.low > 0 and (verdict != "holds" or whole.points > cost.high)
    indirect = ""
    if is_indirect:
        verdict = verdict if verdict == "holds" else "holds only indirectly"
        indirect = f" Counting what acts through {wording.listed(test.mediators)}, "
        indirect += f"they cost {with_interval(whole, scale)}."
    if verdict == "holds" and row["p_value"] > _CLEAR:
        verdict = "has weak support"
    words = f"its {wording.counted(row['tokens'], scale.item, scale.items)}"
    text = (
        f"The hypothesis {name} {verdict}: beyond the other causes, its {scale.items} cost {system} "
        f"{with_interval(cost, scale)}, with {wording.p_clause(row['p_value'])}.{indirect} Unadjusted, "
        f"{scale.say('among', row['error_rate'], words)}, "
        f"{scale.say('against', row['other_error_rate'], 'the others')}."
    )
    return finding("hypothesis", text, system, name, cost, row["p_value"], where)


def _controlled(analysis: CorpusAnalysis, output: str, selection: _Selection, select: Select) -> Model:
    """The budget's model, with the user's controls, and without the causes that would explain the words away.

    Those are the system's tags and whatever the hypothesis itself is about.
    """
    model, names, marks = analysis.budgets.model(output), selection.columns, selection.marks[output]
    if names & FEATS_COLUMNS.keys() - analysis.corpus.outputs[output].columns.keys():
        names |= {"feats"}
    without = {"word_length"} if "form" in names else set()
    without.update(*model.reproducing([model.words[marks[model.words]]]))
    if names & {"form", "lemma"} and len(np.unique(model.clusters.form[marks])) < _FEW_FORMS:
        without.add(FORMS)
    for factor in model.factors:
        is_named = not factor.is_control and names & {column.lower() for column in factor.columns}
        if is_named or factor.cause.name == TAGS:
            without.add(factor.cause.name)
    # Their levels are nested in the part of speech.
    without |= {MORPHOLOGY, FLAGS} if POS in without else set()
    known = {FORMS: {FORMS}}
    for cause in (factor.cause for factor in model.factors):
        for name in (cause.name, cause.line):
            known.setdefault(name.lower(), set()).add(cause.name)
    added = []
    for control in selection.hypothesis.control:
        name = control.removeprefix("-").strip().lower()
        if name in known:
            without = without | known[name] if control.startswith("-") else without - known[name]
        elif control.startswith("-"):
            raise LingblameError(f"control {control}: names none of {', '.join(known)}")
        elif answers := select.columns(control) & (OUTCOMES | _JUDGED):
            raise LingblameError(
                f"control {control}: {min(answers)} is what is judged, so it would explain any error away"
            )
        else:
            added.append(_control(analysis, select, output, control))
    return model.changed(without, added)


def _control(analysis: CorpusAnalysis, select: Select, output: str, control: str) -> Factor:
    """A column of `words`, a category of features such as `Case`, or a condition."""
    corpus, counted, cause = analysis.corpus, counted_words(analysis.corpus), Cause(control, control)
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
    for category in (control, f"U:{FEATS_COLUMNS.get(name, control)}"):
        if corpus.features.in_categories(category).any():
            return category_factor(corpus, category, cause, counted, is_control=True)
    try:
        marks = select(control)[output]
    except LingblameError as fault:
        raise LingblameError(
            f"a control must be a cause, a column of words or a condition; {fault}"
        ) from None
    return column_factor(control, control, marks, cause, counted, is_control=True)
