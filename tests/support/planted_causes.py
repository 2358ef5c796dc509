"""Parsing errors drawn from known causes, on real words with a real system's tokens and tags.

The truth of a line is its Shapley value: the errors that go when the cause is switched off, as a mean over
the orders in which the causes can be. No code of the budget has a part in it.
"""

from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations
from math import comb

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import expit

from lingblame.analysis.budget.gaps import gap_between, gap_p_values
from lingblame.core.items import Items
from lingblame.support.arrays import strings
from support.evaluated import diagnosis_of
from support.mirror import conll2018, ud_path

BASELINE = "conll18-baseline"
STRENGTH = 0.3
ALL = ("morphology", "tags", "arc_length", "rarity", "rare_construction")


@dataclass(frozen=True)
class Scenario:
    causes: tuple[str, ...] = ("arc_length",)
    values: str | None = None
    """Which words morphology makes hard, at a cost of `points`; see `hard_words`."""
    points: float = 3
    on_log_odds: bool = True
    """Otherwise each cause breaks a word independently, which a logistic regression only approximates."""
    weakness: float = 0
    """What is added to the log-odds of all words."""


OF_MORPHOLOGY = {
    "nothing": Scenario(),
    "an easy rare value": Scenario(values="easy"),
    "the commonest analyses": Scenario(values="commonest"),
    "rare values": Scenario(values="rare"),
    "several values": Scenario(values="several"),
    "all values, slightly": Scenario(values="all"),
    "sparsity": Scenario(values="sparsity", points=2),
    "a little sparsity": Scenario(values="sparsity", points=0.6),
    "syncretism": Scenario(values="syncretism", points=1),
}
OF_ALL_CAUSES = {
    "five, on the log-odds": Scenario(ALL),
    "five, independently": Scenario(ALL, on_log_odds=False),
    "two, independently": Scenario(("tags", "arc_length"), on_log_odds=False),
    "unusual use, independently": Scenario(("unusual_use",), on_log_odds=False),
}
_BETTER = Scenario(("tags", "arc_length", "morphology"))
GAPS = {
    "the same": (_BETTER, _BETTER),
    "uniformly weaker": (replace(_BETTER, weakness=0.5), _BETTER),
    "arc length": (_BETTER, Scenario(("tags", "morphology"))),
    "morphology": (_BETTER, Scenario(("tags", "arc_length"))),
}


def content(text):
    return "\n".join(text.lines) + "\n\n"


@cache
def real_diagnosis(treebank, teams=(BASELINE,)):
    gold, outputs = conll2018(treebank)
    systems = {team: content(outputs[team]) for team in teams}
    train = {} if treebank.endswith("_pud") else {"train": ud_path("r2.2", treebank, "train")}
    return diagnosis_of(content(gold), systems, **train)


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
def words_of(treebank):
    output = real_diagnosis(treebank).corpus.outputs[BASELINE]
    columns = {name: column.values for name, column in output.columns.items()}
    is_free = output.evaluation.items.forced_by == ""
    return pd.DataFrame(
        {"upos": output.words.upos, "feats": output.words.feats, "is_free": is_free, **columns}
    )


@cache
def exposure(treebank, cause):
    words = words_of(treebank)
    exposures = {
        "morphology": lambda: (
            words.feats.str.contains("Case=(?:Gen|Dat)") & words.upos.isin(["NOUN", "PROPN", "PRON"])
        ),
        "tags": lambda: np.where(words.tags != "right", 1, 0.5 * (words.head_tags != "right")),
        "arc_length": lambda: np.minimum(np.log(np.maximum(words.arc_length, 1)) / np.log(8), 1.5),
        "rarity": lambda: words.lemma_count == 0,
        "rare_construction": lambda: np.maximum(1 - words.arc_share / 30, 0),
        "unusual_use": lambda: (words.unusual_use == "new") + 0.5 * (words.unusual_use == "rare"),
    }
    return np.asarray(exposures[cause](), float)


@cache
def values_of(treebank):
    """The words of each POS with each value, where they are 20 or more."""
    words = words_of(treebank)
    pairs = words.assign(value=words.feats.str.split("|")).explode("value")
    pairs = pairs[~pairs.value.str.match("_|Typo|Foreign|Abbr|Style")]
    return [own.index.to_numpy() for _, own in pairs.groupby(["upos", "value"]) if len(own) >= 20]


def hard_words(treebank, which, random):
    """They are at most 75% of any POS, so that its easiest fifth has none of them."""
    words = words_of(treebank)
    pos, size = pd.factorize(words.upos)[0], words.groupby(["upos", "feats"]).upos.transform("size")
    if which in ("sparsity", "syncretism"):
        return (
            words[which]
            .isin(
                {
                    "an unseen form of a rare lemma",
                    "an unseen form of a common lemma",
                    "a rarer analysis of the form",
                }
            )
            .to_numpy()
        )
    if which.startswith("commonest"):
        tags = ["NOUN"] if which == "commonest noun" else ["NOUN", "VERB", "ADJ", "PRON", "PROPN"]
        is_top = size == size.groupby(pos).transform("max")
        return (is_top & words.upos.isin(tags) & (is_top.groupby(pos).transform("mean") <= 0.75)).to_numpy()
    fewest, most, wanted, share = {
        "easy": (0, 200, 0.03, 0.1),
        "rare": (0, 120, 0.07, 0.5),
        "several": (100, np.inf, 0.15, 0.7),
    }[which]
    marks, values = np.zeros(len(words), bool), values_of(treebank)
    for own in (values[each] for each in random.permutation(len(values))):
        more = marks.copy()
        more[own] = True
        if (
            fewest <= len(own) < most
            and marks.mean() < wanted
            and (np.bincount(pos, more) / np.bincount(pos)).max() <= share
        ):
            marks = more
    return marks


def background(words, random):
    """Log-odds that vary by form, sentence, POS and a document that gold does not mark."""
    document = np.cumsum(random.random(words.sentence_count) < 0.05)[words.sentence]
    forms, tags = pd.factorize(pd.Series(words.form).str.lower())[0], pd.factorize(words.upos)[0]
    groups = {0.7: forms, 0.5: words.sentence, 0.4: tags, 0.3: document}
    return -1.9 + sum(random.normal(0, sd, group.max() + 1)[group] for sd, group in groups.items())


def shapley(loss, causes):
    """`loss` takes the causes that are on."""
    losses = {frozenset(on): loss(on) for size in range(len(causes) + 1) for on in combinations(causes, size)}
    return {
        cause: sum(
            (losses[on | {cause}] - each) / len(causes) / comb(len(causes) - 1, len(on))
            for on, each in losses.items()
            if cause not in on
        )
        for cause in causes
    }


def chances(treebank, scenario, log_odds, random):
    """Each word's chance of an error, and the true points of each cause."""
    effects = {cause: exposure(treebank, cause) for cause in scenario.causes}
    log_odds, is_free = log_odds + scenario.weakness, words_of(treebank).is_free.to_numpy()

    def chance(on):
        if scenario.on_log_odds:
            return expit(log_odds + sum(effects[cause] for cause in on))
        return 1 - expit(-log_odds) * np.prod([1 - STRENGTH * effects[cause] for cause in on], axis=0)

    def truth():
        return shapley(lambda on: 100 * np.mean(is_free * chance(on)), list(effects))

    def miss(effect):
        effects["morphology"] = effect * marks
        return truth()["morphology"] - scenario.points

    if scenario.values == "all":
        effect = np.zeros(len(log_odds))
        for own in values_of(treebank):
            effect[own] += random.normal(0, 0.25)
        easiest = (
            pd.Series(effect).groupby(words_of(treebank).upos).transform("quantile", 0.2, "lower").to_numpy()
        )
        effects["morphology"], log_odds = (
            np.maximum(effect - easiest, 0),
            log_odds + np.minimum(effect, easiest),
        )
    elif scenario.values:
        marks = hard_words(treebank, scenario.values, random)
        if scenario.values == "easy":
            log_odds = log_odds - 2 * marks
        else:
            miss(brentq(miss, 0, 6, xtol=1e-3) if miss(6) > 0 else 6)
    return chance(effects), truth()


def simulate(treebank, scenario, runs, seed):
    """A row for each run and estimated line, with its truth, its estimate and whether it is a finding."""
    real, random, rows = real_diagnosis(treebank), np.random.default_rng(seed), []
    drawn = [chances(treebank, scenario, background(real.corpus.words, random), random) for _ in range(runs)]
    diagnosis = with_errors(
        real, {str(run): random.random(len(each)) < each for run, (each, _) in enumerate(drawn)}
    )
    for run, (_, truth) in enumerate(drawn):
        budget = diagnosis.budgets.of(str(run))
        rows += _rows(run, budget, truth, budget.p_values("estimated"))
    return pd.DataFrame(rows)


def simulate_gaps(treebank, scenarios, runs, seed):
    """Likewise for pairs of systems that find the same words hard, and differ in one cause or in general."""
    real, random, rows = real_diagnosis(treebank), np.random.default_rng(seed), []
    (cause,) = set(scenarios[0].causes) - set(scenarios[1].causes) or {"general"}
    for run in range(runs):
        log_odds = background(real.corpus.words, random)
        ours, theirs = (chances(treebank, each, log_odds, random)[0] for each in scenarios)
        errors = {name: random.random(len(each)) < each for name, each in {"a": ours, "b": theirs}.items()}
        gap = gap_between(with_errors(real, errors), "a", "b")
        truth = {cause: 100 * np.mean(words_of(treebank).is_free * (ours - theirs))}
        rows += _rows(run, gap, truth, gap_p_values(gap))
    return pd.DataFrame(rows)


def _rows(run, budget, truth, p_values):
    """Of a line that has a counted part, the estimated one."""
    lines = {cause: budget.lines[cause].parts.get("estimated", budget.lines[cause]) for cause in p_values}
    return [
        {
            "run": run,
            "cause": cause,
            "is_planted": bool(truth.get(cause)),
            "truth": truth.get(cause, 0),
            "points": line.points,
            "error": line.points - truth.get(cause, 0),
            "is_finding": p_values[cause] <= 0.05 and abs(line.points) >= 0.1 and line is budget.lines[cause],
            # A percentile of positive draws is never quite zero.
            "covers": round(line.low, 1) <= truth.get(cause, 0) <= line.high
            if cause not in truth
            else line.low <= truth[cause] <= line.high,
        }
        for cause, line in lines.items()
        if line.kind != "counted"
    ]
