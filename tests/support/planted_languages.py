"""The same cost of morphology, planted in languages of any complexity, and what each measure makes of it."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit

from lingblame.core.corpus import split_feats, universal_feats
from lingblame.features.language import mfe
from lingblame.papers.bollmann2021.classifier import labelled_tokens
from lingblame.papers.bollmann2021.learn.validation import ClassifierSettings
from lingblame.papers.bollmann2021.measures import CONTROLS, corrected_gain
from lingblame.papers.bollmann2021.tokens import full_and_control, merge_spellings
from lingblame.support.files import derive_seed
from support.evaluated import diagnosis_of
from support.mirror import conll2018
from support.planted_causes import BASELINE, STRENGTH, background, content, with_errors

POINTS = 3.0
EXPOSED_SHARE = 0.1


@dataclass(frozen=True)
class Scenario:
    points: float
    wrong_tags: bool = False
    """Whether the real system's wrong tags break words too."""
    any_value: bool = False
    """Whether the hard values may be those of the commonest form, which the budget takes as its reference."""


SCENARIOS = {
    "nothing": Scenario(0),
    "morphology": Scenario(POINTS),
    "morphology and wrong tags": Scenario(POINTS, wrong_tags=True),
    "morphology, also in the commonest form": Scenario(POINTS, any_value=True),
}


def classes_of(words):
    """For each class, such as NOUN with Case=Gen: its words, and whether the commonest NOUN is outside it."""
    kind, kinds = pd.factorize(
        pd.Series(list(zip(words.upos, map(universal_feats, words.feats), strict=True)))
    )
    commonest, members = {}, {}
    for index, _ in Counter(kind.tolist()).most_common():
        upos, feats = kinds[index]
        commonest.setdefault(upos, split_feats(feats))
        for pair in split_feats(feats):
            members.setdefault((upos, pair), []).append(index)
    return [(np.isin(kind, each), pair not in commonest[upos]) for (upos, pair), each in members.items()]


def planted_errors(output, classes, scenario, random):
    """Random classes break words, at the rate that costs the scenario's points."""
    is_free = output.evaluation.items.forced_by == ""
    right = expit(-background(output.words, random))
    if scenario.wrong_tags:
        right *= 1 - STRENGTH * (output.columns["tags"].values != "right")
    exposed = np.zeros(len(right), dtype=bool)
    for index in random.permutation(len(classes)):
        members, is_marked = classes[index]
        if np.mean(exposed & is_free) < EXPOSED_SHARE and (is_marked or scenario.any_value):
            exposed |= members
    rate = scenario.points / 100 / np.mean(is_free * exposed * right)
    assert rate < 1
    return random.random(len(right)) > right * (1 - rate * exposed)


def measure(treebank, scenarios, runs, with_gains=True):
    """A row for each scenario, run and measure."""
    gold, outputs = conll2018(treebank)
    real = diagnosis_of(content(gold), {BASELINE: content(outputs[BASELINE])})
    output = real.corpus.outputs[BASELINE]
    classes, rows = classes_of(output.words), []
    for name in scenarios:
        for run in range(runs):
            seed = derive_seed(0, treebank, name, run)
            wrong = planted_errors(output, classes, SCENARIOS[name], np.random.default_rng(seed))
            diagnosis = with_errors(real, {"planted": wrong})
            values = _gains(diagnosis.corpus, seed) if with_gains else {}
            for suffix in ("", "_with_indirect"):
                line = diagnosis.budgets.of("planted", with_indirect=bool(suffix)).lines["morphology"]
                values[f"morphology_points{suffix}"] = line.points
            rows += [{"scenario": name, "measure": key, "value": value} for key, value in values.items()]
    return pd.DataFrame(rows).assign(treebank=treebank, mfe=mfe(output.words, 0))


def _gains(corpus, seed):
    labelled = corpus.outputs["planted"].evaluation.items.labelled
    tokens, settings = (
        merge_spellings(labelled_tokens(corpus, "planted"), corpus.words.form[labelled]),
        ClassifierSettings(),
    )
    f1, control = full_and_control(tokens, settings, seed).f1(tokens.is_error)
    plain, beyond = (corrected_gain(tokens, f1, each, settings, 1, seed, seed).gain for each in CONTROLS)
    return {"delta_f1": f1 - control, "corrected_gain": plain, "gain_beyond_pos": beyond}
