"""A skewed continuous loss on an invented text, with effects of form, sentence and document.

Every effect multiplies the loss, so hard words also vary more, and the identity link is an approximation.
"""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

from lingblame.analysis.budget.findings import budget_findings, gap_findings
from lingblame.analysis.budget.gaps import gap_between
from lingblame.analysis.gate.changes import changes
from lingblame.analysis.gate.pairs import Side, Version
from lingblame.analysis.slices.differences import differing_slices
from lingblame.analysis.slices.errors import error_slices
from lingblame.core.family import MORPHOLOGY
from lingblame.stats.clusters import mean_intervals
from lingblame.stats.resampling import Resamples
from lingblame.stats.scores import score_intervals
from support.evaluated import diagnosis_of
from support.reading_task import TASK, TIME, timed
from support.simulations.errors import generator

FORMS, DOCUMENTS, SENTENCES = 2500, 25, 400
GENITIVE, LONG = 1.8, 1.25
"""What a genitive, and a sentence of over 15 words, multiply the loss by where they are planted."""


@cache
def gold_text():
    """CoNLL-U whose forms follow Zipf's law. A form has one part of speech, case and number."""
    random = generator("invented text")
    upos = random.choice(["NOUN", "ADJ", "VERB"], FORMS, p=[0.5, 0.2, 0.3])
    case = random.choice(["Nom", "Acc", "Gen", "Dat"], FORMS, p=[0.6, 0.2, 0.12, 0.08])
    number = random.choice(["Sing", "Plur"], FORMS, p=[0.75, 0.25])
    spelling = [f"{'w' * size}{form}" for form, size in enumerate(random.integers(1, 8, FORMS))]
    chance, lines = 1 / (np.arange(FORMS) + 10), []
    for sentence, length in enumerate(random.integers(5, 24, SENTENCES)):
        if sentence % (SENTENCES // DOCUMENTS) == 0:
            lines.append(f"# newdoc id = d{sentence}")
        for place, form in enumerate(random.choice(FORMS, length, p=chance / chance.sum()), 1):
            feats = f"Case={case[form]}|" * bool(upos[form] != "VERB") + f"Number={number[form]}"
            lines.append(f"{place}\t{spelling[form]}\t{spelling[form]}\t{upos[form]}\t_\t{feats}\t_\t_\t_\t_")
        lines.append("")
    return "\n".join(lines) + "\n"


@cache
def _tagged():
    return diagnosis_of(gold_text(), {"gold": gold_text()}, task="upos")


def words():
    return _tagged().corpus.words


def has_case(case):
    return pd.Series(words().feats).str.contains(f"Case={case}").to_numpy()


def _is_long():
    return np.diff(words().starts)[words().sentence] > 15


def _effect(group, spread, random):
    """Log-normal, with a mean of 1."""
    return random.lognormal(-(spread**2) / 2, spread, group.max() + 1)[group]


def by_form(random):
    return 4 * _effect(_tagged().corpus.clusters.form, 0.4, random)


def by_context(random):
    clusters = _tagged().corpus.clusters
    return _effect(words().sentence, 0.2, random) * _effect(clusters.document_of_word, 0.2, random)


def drawn(mean, random):
    return random.exponential(mean)


def analysis_of(losses):
    """With an output of the task `reading` for each named array."""
    tagged = _tagged()
    output = tagged.corpus.outputs["gold"]
    outputs = {name: replace(output, evaluation=timed(words(), each)) for name, each in losses.items()}
    return replace(tagged, corpus=replace(tagged.corpus, task=TASK, outputs=outputs))


@cache
def _space():
    return analysis_of({"any": np.zeros(len(words()))}).space


def costs(runs, *, planted):
    """A row for each run and each line, hypothesis or planted slice: its error, and whether it is covered."""
    random, genitive = generator("continuous costs", planted), has_case("Gen")
    factors = {MORPHOLOGY: np.where(genitive, GENITIVE, 1), "sentence_length": np.where(_is_long(), LONG, 1)}
    factors = factors if planted else dict.fromkeys(factors, 1)
    means = [by_form(random) * by_context(random) * np.prod([*factors.values()], axis=0) for _ in range(runs)]
    analysis, rows = analysis_of({str(run): drawn(mean, random) for run, mean in enumerate(means)}), []
    for run, mean in enumerate(means):
        truth = {cause: np.mean(mean - mean / factor) for cause, factor in factors.items()}
        # What the two causes add together is charged to each when it alone goes, and is shared between lines.
        joint = sum(truth.values()) - np.mean(mean - mean / np.prod([*factors.values()], axis=0))
        model, budget = analysis.budgets.model(str(run)), analysis.budgets.of(str(run))
        found = {each.topic for each in budget_findings(analysis, str(run))}
        estimates = [
            ("line", cause, line, truth[cause] - joint / 2 if cause in truth else 0, cause in found)
            for cause, line in budget.lines.items()
            if line.kind == "estimated"
        ]
        plain, some_forms = model.changed([MORPHOLOGY]), (random.random(FORMS) < 0.1)[model.clusters.form]
        for kind, name, cost, true in (
            ("hypothesis", "genitives", plain.cost_of(genitive), truth[MORPHOLOGY]),
            ("hypothesis", "random forms", model.cost_of(some_forms), 0),
            ("hypothesis", "random words", model.cost_of(random.random(len(mean)) < 0.03), 0),
            ("slice", "genitives", next(plain.costs_of([np.flatnonzero(genitive)])), truth[MORPHOLOGY]),
        ):
            estimates.append((kind, name, cost, true, cost.p_value <= 0.05))
        rows += [
            (run, kind, name, true, cost.points - true, cost.low <= true <= cost.high, is_finding)
            for kind, name, cost, true, is_finding in estimates
        ]
    return pd.DataFrame(rows, columns=["run", "kind", "name", "truth", "error", "covers", "is_finding"])


def mean_coverage(runs):
    """How often the intervals of the score and of slices' means hold the mean over such documents."""
    random, space, clusters = generator("continuous means"), _space(), _tagged().corpus.clusters
    inside = [np.flatnonzero(space.words_in(each)) for each in range(1, len(space.slices))]
    sizes = np.array(list(map(len, inside)))
    members, group = np.concatenate(inside), np.repeat(np.arange(len(inside)), sizes)
    resamples, rows = Resamples(SENTENCES, 1000, 0, clusters.unit), []
    for _ in range(runs):
        mean = by_form(random)
        loss, truth = drawn(mean * by_context(random), random), np.bincount(group, mean[members]) / sizes
        link, unit = TASK.scale.link, clusters.unit_of_word[members]
        low, high = mean_intervals(group, len(inside), loss[members], unit, link)
        score = score_intervals([(TIME, [timed(words(), loss).counts[TIME.name]])], resamples, link).iloc[0]
        covers = (low <= truth) & (truth <= high)
        rows.append(
            {
                "score": score.low <= mean.mean() <= score.high,
                "slices under 100 words": covers[sizes < 100].mean(),
                "larger slices": covers[sizes >= 100].mean(),
            }
        )
    return pd.DataFrame(rows).mean()


def discoveries(runs, factor=1):
    """How often the search reports something, where datives' losses are multiplied by `factor`."""
    random, space, rows = generator("continuous slices", factor), _space(), []
    for _ in range(runs):
        mean = by_form(random) * by_context(random)
        losses = {
            "new": drawn(mean * np.where(has_case("Dat"), factor, 1), random),
            "old": drawn(mean, random),
        }
        analysis = analysis_of(losses)
        new, old = (each.evaluation for each in analysis.corpus.outputs.values())
        found = error_slices(space, new, analysis.budgets.model("new")).values()
        version = Version(analysis.corpus)
        vars(version)["space"] = space
        tested = changes(Side(version, "new"), Side(version, "old"), 0)
        rows.append(
            {
                "a slice is listed": bool(found),
                "a slice is a finding": any(each.is_finding for each in found),
                "a slice of datives is a finding": any(
                    each.is_finding and "Case=Dat" in each.slice for each in found
                ),
                "a slice differs": len(differing_slices(space, [new], [old])) > 0,
                "a gap is a finding": any(
                    gap_findings(analysis, gap_between(analysis, "new", "old"), "new", "old")
                ),
                "the gate fails": any(each.is_regression for each in tested),
            }
        )
    return pd.DataFrame(rows).mean()
