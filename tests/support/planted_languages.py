"""The same cost of morphology, planted in languages of any complexity, and what each measure makes of it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit

from lingblame.core.corpus import split_feats, universal_feats
from lingblame.features.language import mfe
from lingblame.papers.bollmann2021.classifier import labelled_tokens
from lingblame.papers.bollmann2021.measures import CONTROLS, corrected_gain
from lingblame.papers.bollmann2021.settings import ClassifierSettings
from lingblame.papers.bollmann2021.tokens import full_and_control, merge_spellings
from lingblame.support.files import derive_seed
from support.evaluated import diagnosis_of
from support.mirror import conll2018
from support.planted_causes import BASELINE, STRENGTH, background, content, with_errors

POINTS = 3.0
MOST_OF_A_POS = 0.75
"""What nearly all words of a part of speech have is no value that could be told from the part of speech."""


@dataclass(frozen=True)
class Scenario:
    points: float
    share: float | None = 0.1
    """Of the words, that random values make hard. None for the commonest form of each inflecting class."""
    wrong_tags: bool = False
    """Whether the real system's wrong tags break words too."""


SCENARIOS = {
    "nothing": Scenario(0),
    "a few values": Scenario(POINTS),
    "many values": Scenario(POINTS, share=0.3),
    "the commonest forms": Scenario(POINTS, share=None),
    "a few values, and wrong tags": Scenario(POINTS, wrong_tags=True),
}


def hard_words(words, share, random):
    table = pd.DataFrame({"upos": words.upos, "feats": list(map(universal_feats, words.feats))})
    if share is None:
        size = table.groupby(["upos", "feats"]).upos.transform("size")
        is_commonest = size == size.groupby(table.upos).transform("max")
        return (is_commonest & table.upos.isin(["NOUN", "PROPN", "PRON", "VERB", "ADJ"])).to_numpy()
    values = table.assign(value=table.feats.map(split_feats)).explode("value").groupby(["upos", "value"])
    classes, pos = [own.index.to_numpy() for _, own in values], pd.factorize(table.upos)[0]
    hard = np.zeros(len(table), dtype=bool)
    for index in random.permutation(len(classes)):
        more = hard.copy()
        more[classes[index]] = True
        if hard.mean() < share and (np.bincount(pos, more) / np.bincount(pos)).max() <= MOST_OF_A_POS:
            hard = more
    return hard


def planted_errors(output, scenario, random):
    """The hard words break at the rate that costs the scenario's points."""
    is_free = output.evaluation.items.forced_by == ""
    right = expit(-background(output.words, random))
    if scenario.wrong_tags:
        right *= 1 - STRENGTH * (output.columns["tags"].values != "right")
    hard = hard_words(output.words, scenario.share, random)
    rate = scenario.points / 100 / np.mean(is_free * hard * right)
    assert rate < 1
    return random.random(len(right)) > right * (1 - rate * hard)


def commonest_form_share(words):
    return pd.Series(words.feats[words.upos == "NOUN"]).value_counts(normalize=True).max()


def measure(treebank, scenarios, runs, with_gains=True, **inputs):
    """A row for each scenario, run and measure. Only the first run trains the classifier."""
    gold, outputs = conll2018(treebank)
    real = diagnosis_of(content(gold), {BASELINE: content(outputs[BASELINE])}, **inputs)
    output, rows = real.corpus.outputs[BASELINE], []
    for name in scenarios:
        for run in range(runs):
            seed = derive_seed(0, treebank, name, run)
            wrong = planted_errors(output, SCENARIOS[name], np.random.default_rng(seed))
            diagnosis = with_errors(real, {"planted": wrong})
            values = _gains(diagnosis.corpus, seed) if with_gains and not run else {}
            for suffix in ("", "_with_indirect"):
                line = diagnosis.budgets.of("planted", with_indirect=bool(suffix)).lines["morphology"]
                values[f"points{suffix}"] = line.points
                values[f"values_points{suffix}"] = line.parts["values"].points
            rows += [{"scenario": name, "measure": key, "value": value} for key, value in values.items()]
    about = {
        "treebank": treebank,
        "mfe": mfe(output.words, 0),
        "commonest_form_share": commonest_form_share(output.words),
    }
    return pd.DataFrame(rows).assign(**about)


def _gains(corpus, seed):
    labelled = corpus.outputs["planted"].evaluation.items.labelled
    tokens, settings = (
        merge_spellings(labelled_tokens(corpus, "planted"), corpus.words.form[labelled]),
        ClassifierSettings(),
    )
    f1, control = full_and_control(tokens, settings, seed).f1(tokens.is_error)
    plain, beyond = (corrected_gain(tokens, f1, each, settings, 1, seed, seed).gain for each in CONTROLS)
    return {"delta_f1": f1 - control, "corrected_gain": plain, "gain_beyond_pos": beyond}
