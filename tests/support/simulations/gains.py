"""The classifier's corrected gains and held-out importance."""

import pandas as pd

from lingblame.papers.bollmann2021.gains import corrected_gains
from lingblame.papers.bollmann2021.importance import held_out_importance
from lingblame.papers.bollmann2021.learn.settings import ClassifierSettings
from lingblame.papers.bollmann2021.permutation import merge_spellings
from lingblame.papers.bollmann2021.tokens import full_and_control
from lingblame.stats.resampling import Resamples
from lingblame.support.hashes import derive_seed
from support.labelled import planted_errors, real_gold
from support.simulations.errors import error_probability, generator

TREES = 10
PERMUTATIONS = 19


def _tokens(treebank, cause, run):
    probability = error_probability(treebank, cause, generator(treebank, cause, run))
    tokens = planted_errors(treebank, probability, derive_seed(0, "errors", treebank, cause, run))
    return merge_spellings(tokens, real_gold(treebank)[0].form)


def gains(treebank, cause, control, runs, trees=TREES, permutations=PERMUTATIONS):
    """By learner: the mean gain with and without correction, and the share of p-values of at most 0.05."""
    settings, frames = ClassifierSettings(trees=trees), []
    for run in range(runs):
        tokens = _tokens(treebank, cause, run)
        observed = full_and_control(tokens, settings, run)
        frames.append(corrected_gains(tokens, observed, settings, permutations, run, run, [control]))
    found = pd.concat(frames)
    found = found.assign(
        uncorrected=found.full_score - found.control_score, significant=found.p_value <= 0.05
    )
    return found.groupby(found.learner + " " + found.measure)[["uncorrected", "gain", "significant"]].mean()


def held_out(treebank, cause, runs, trees=TREES):
    """By category: the mean held-out importance, and the share of intervals that lie above zero."""
    resamples = Resamples(real_gold(treebank)[0].sentence_count, 500, 0)
    settings = ClassifierSettings(trees=trees)
    found = pd.concat(
        held_out_importance(_tokens(treebank, cause, run), settings, resamples, run) for run in range(runs)
    )
    return found.assign(above_zero=found.low > 0).groupby(level=0)[["value", "above_zero", "auc"]].mean()
