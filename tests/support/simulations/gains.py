"""The classifier's corrected gains and held-out importance."""

import pandas as pd

from lingblame.papers.bollmann2021.learn.validation import cross_validate
from lingblame.papers.bollmann2021.measures import CONTROLS, corrected_gain, held_out_importance
from lingblame.papers.bollmann2021.settings import ClassifierSettings
from lingblame.papers.bollmann2021.tokens import merge_spellings
from lingblame.stats.resampling import Resamples
from lingblame.support.files import derive_seed
from support.labelled import planted_errors, real_gold
from support.simulations.errors import error_probability, generator

TREES = 10
PERMUTATIONS = 19


def _tokens(treebank, cause, run):
    probability = error_probability(treebank, cause, generator(treebank, cause, run))
    tokens = planted_errors(treebank, probability, derive_seed(0, "errors", treebank, cause, run))
    return merge_spellings(tokens, real_gold(treebank)[0].form)


def gains(treebank, cause, control, runs, trees=TREES, permutations=PERMUTATIONS):
    """The mean gain with and without correction, and the share of p-values of at most 0.05."""
    settings, rows = ClassifierSettings(trees=trees), []
    for run in range(runs):
        tokens = _tokens(treebank, cause, run)
        subsets = [tokens.everything, tokens.features.in_categories(*CONTROLS[control])]
        f1, alone = cross_validate(tokens.dataset, subsets, settings, run).f1(tokens.is_error)
        found = corrected_gain(tokens, f1, control, settings, permutations, run, run)
        rows.append({"uncorrected": f1 - alone, "gain": found.gain, "significant": found.p_value <= 0.05})
    return pd.DataFrame(rows).mean()


def held_out(treebank, cause, runs, trees=TREES):
    """By category: the mean held-out importance, and the share of intervals that lie above zero."""
    resamples = Resamples(real_gold(treebank)[0].sentence_count, 500, 0)
    settings = ClassifierSettings(trees=trees)
    found = pd.concat(
        held_out_importance(_tokens(treebank, cause, run), settings, resamples, run) for run in range(runs)
    )
    return found.assign(above_zero=found.held_out_low > 0).groupby(level=0)[["held_out", "above_zero"]].mean()
