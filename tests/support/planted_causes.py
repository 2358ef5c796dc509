"""Parsing errors drawn from known causes, on real words with a real system's tokens and tags."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import pandas as pd
from scipy.special import expit

from lingblame.analysis.budget.findings import budget_findings
from lingblame.analysis.budget.gaps import gap_between
from lingblame.core.items import Items
from lingblame.support.arrays import strings
from support.evaluated import diagnosis_of
from support.mirror import conll2018, ud_path

BASELINE = "conll18-baseline"
STRENGTH = 0.3
ALL = ("morphology", "tags", "arc_length", "rarity", "annotation")


@dataclass(frozen=True)
class Scenario:
    causes: tuple[str, ...]
    on_log_odds: bool = False
    """Otherwise each cause breaks a word independently, which a logistic regression only approximates."""


SCENARIOS = {
    "none": Scenario(()),
    "case": Scenario(("morphology",)),
    "tags and arc": Scenario(("tags", "arc_length")),
    "annotation": Scenario(("annotation",)),
    "unusual use": Scenario(("unusual_use",)),
    "four": Scenario(ALL[:4]),
    "all five": Scenario(ALL),
    "all five, on the log-odds": Scenario(ALL, on_log_odds=True),
}


def content(text):
    return "\n".join(text.lines) + "\n\n"


@cache
def real_diagnosis(treebank, teams=(BASELINE,)):
    gold, outputs = conll2018(treebank)
    systems = {team: content(outputs[team]) for team in teams}
    return diagnosis_of(content(gold), systems, train=ud_path("r2.2", treebank, "train"))


def with_wrong(items, wrong):
    kind = strings(["", "wrong"])[wrong * 1]
    return Items.of_errors(kind, items.labelled, in_budget=items.in_budget, forced_by=items.forced_by)


def with_errors(diagnosis, errors):
    """Copies of the first output, each with its own wrong words. Forced errors stay."""
    output = next(iter(diagnosis.corpus.outputs.values()))
    items, outputs = output.evaluation.items, {}
    for name, wrong in errors.items():
        drawn = with_wrong(items, wrong | (items.forced_by != ""))
        outputs[name] = replace(output, evaluation=replace(output.evaluation, items=drawn))
    return replace(diagnosis, corpus=replace(diagnosis.corpus, outputs=outputs))


@cache
def exposures(treebank):
    output = real_diagnosis(treebank).corpus.outputs[BASELINE]
    words, columns = output.words, {name: column.values for name, column in output.columns.items()}
    is_oblique = pd.Series(words.feats).str.contains("Case=(?:Gen|Dat|Acc)").to_numpy()
    return {
        "morphology": is_oblique & np.isin(words.upos, ["NOUN", "PROPN", "PRON"]),
        "tags": np.where(columns["tags"] != "right", 1, 0.5 * (columns["head_tags"] != "right")),
        "arc_length": np.minimum(np.log(np.maximum(columns["arc_length"], 1)) / np.log(8), 1.5),
        "rarity": ~columns["seen"],
        "annotation": np.maximum(1 - columns["arc_share"] / 30, 0),
        "unusual_use": (columns["unusual_use"] == "new") + 0.5 * (columns["unusual_use"] == "rare"),
    }


def background(words, random):
    """Log-odds that vary by form, sentence, POS and a document that gold does not mark."""
    document = np.cumsum(random.random(words.sentence_count) < 0.05)[words.sentence]
    forms, tags = pd.factorize(pd.Series(words.form).str.lower())[0], pd.factorize(words.upos)[0]
    groups = {0.7: forms, 0.5: words.sentence, 0.4: tags, 0.3: document}
    return -1.9 + sum(random.normal(0, sd, group.max() + 1)[group] for sd, group in groups.items())


def draw(treebank, scenario, log_odds, random):
    """The wrong words, and the points that go when each planted cause alone is switched off."""

    def probability(causes):
        exposed = [exposures(treebank)[cause] for cause in causes]
        if scenario.on_log_odds:
            return expit(log_odds + sum(exposed))
        return 1 - expit(-log_odds) * np.prod([1 - STRENGTH * each for each in exposed], axis=0)

    is_free = real_diagnosis(treebank).corpus.outputs[BASELINE].evaluation.items.forced_by == ""
    actual = probability(scenario.causes)
    truth = {
        cause: 100 * np.mean(is_free * (actual - probability(set(scenario.causes) - {cause})))
        for cause in scenario.causes
    }
    return random.random(len(actual)) < actual, truth


def simulate(treebank, scenario, runs, seed):
    """A row for each run and estimated line, with its truth, its estimate and whether it is a finding."""
    real, random = real_diagnosis(treebank), np.random.default_rng(seed)
    drawn = [draw(treebank, scenario, background(real.corpus.words, random), random) for _ in range(runs)]
    diagnosis = with_errors(real, {str(run): wrong for run, (wrong, _) in enumerate(drawn)})
    rows = []
    for run, (_, truth) in enumerate(drawn):
        found = {each.topic for each in budget_findings(diagnosis, str(run))}
        for row in _rows(diagnosis.budgets.of(str(run)), truth):
            rows.append({"run": run, **row, "is_finding": row["cause"] in found})
    return pd.DataFrame(rows)


def simulate_gaps(treebank, scenarios, runs, seed):
    """Likewise for pairs of systems that find the same words hard, and differ in their causes."""
    real, random, rows = real_diagnosis(treebank), np.random.default_rng(seed), []
    errors, truths = {}, []
    for run in range(runs):
        log_odds = background(real.corpus.words, random)
        (errors[f"a{run}"], ours), (errors[f"b{run}"], theirs) = (
            draw(treebank, each, log_odds, random) for each in scenarios
        )
        truths.append({cause: ours.get(cause, 0) - theirs.get(cause, 0) for cause in {*ours, *theirs}})
    diagnosis = with_errors(real, errors)
    for run, truth in enumerate(truths):
        rows += _rows(gap_between(diagnosis, f"a{run}", f"b{run}"), truth)
    return pd.DataFrame(rows)


def _rows(budget, truth):
    p_values = budget.p_values("estimated")
    return [
        {
            "cause": cause,
            "is_planted": cause in truth,
            "truth": truth.get(cause, 0),
            "error": line.estimate.points - truth.get(cause, 0),
            "is_significant": p_values.get(cause, 1) <= 0.05,
            "covers": line.estimate.low <= truth.get(cause, 0) <= line.estimate.high,
        }
        for cause, line in budget.lines.items()
        if line.kind == "estimated"
    ]
