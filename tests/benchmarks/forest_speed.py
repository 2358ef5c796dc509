"""CPU time of our two learners for one output, against scikit-learn doing the same fits.

python tests/benchmarks/forest_speed.py [TREEBANK ...]

Exits with status 1 if a learner is not so much faster that it earns its code.
"""

import sys
import time
from pathlib import Path

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, roc_auc_score
from sklearn.model_selection import cross_val_score

sys.path.insert(0, str(Path(__file__).parents[1]))
from lingblame.features.registry import CONTROL
from lingblame.papers.bollmann2021.learn.dataset import balanced_weights
from lingblame.papers.bollmann2021.learn.ridge import ridge_scores
from lingblame.papers.bollmann2021.learn.settings import ClassifierSettings
from lingblame.papers.bollmann2021.learn.validation import assign_folds
from lingblame.papers.bollmann2021.tokens import ablated_fits, ablations, full_and_control
from support.labelled import real_errors

SETTINGS = ClassifierSettings()
RIDGE_RUNS = 9
"""Cross-validations for an output by default: all features, two controls and six permutations."""


def our_forest(tokens):
    full_and_control(tokens, SETTINGS, 0).f1(tokens.is_error)
    ablated_fits(tokens, SETTINGS, 0).f1(tokens.is_error)


def their_forest(tokens):
    x, y = tokens.features.matrix[tokens.features.word_type], tokens.is_error
    forest = RandomForestClassifier(class_weight="balanced", random_state=0)
    for subset in (tokens.everything, tokens.features.in_categories(*CONTROL)):
        cross_val_score(forest, x[:, subset], y, cv=5, scoring="f1")
    for subset in (tokens.everything, *ablations(tokens.features).values()):
        forest.fit(x[:, subset], y).predict(x[:, subset])


def our_ridge(tokens):
    fold = assign_folds(tokens.dataset, SETTINGS)
    for _ in range(RIDGE_RUNS):
        ridge_scores(tokens.dataset, tokens.everything, fold)


def their_ridge(tokens):
    """At its best: equal tokens are one weighted row, and Newton's method starts from the last fit."""
    data = tokens.dataset
    fold = assign_folds(data, SETTINGS)
    cells, cell = np.unique(2 * data.pattern + data.is_error, return_inverse=True)
    x, y = data.rows[data.patterns.first[cells // 2]].astype(float), cells % 2
    for _ in range(RIDGE_RUNS):
        model = LogisticRegression(solver="newton-cholesky", warm_start=True)
        for held_out in range(SETTINGS.folds):
            train, test = (np.bincount(cell, marks) for marks in (fold != held_out, fold == held_out))
            model.fit(x, y, train * np.array(balanced_weights(data.is_error[fold != held_out]))[y])
            logits = model.decision_function(x)
            f1_score(y, logits > 0, sample_weight=test)
            roc_auc_score(y, logits, sample_weight=test)


LEARNERS = {"forest": (our_forest, their_forest, 30), "ridge": (our_ridge, their_ridge, 3)}


def cpu_seconds(analysis, tokens):
    start = time.process_time()
    analysis(tokens)
    return time.process_time() - start


if __name__ == "__main__":
    misses = 0
    for treebank in sys.argv[1:] or ["en_gum", "et_edt"]:
        tokens = real_errors(treebank)
        for name, (ours, theirs, target) in LEARNERS.items():
            ours(tokens)  # Loads the compiled code, which a run does once for all its outputs.
            fast, slow = cpu_seconds(ours, tokens), cpu_seconds(theirs, tokens)
            misses += slow / fast < target
            print(
                f"{treebank}, {len(tokens.is_error):,} tokens, {name}: {fast:.2f} s against {slow:.2f} s, "
                f"{slow / fast:.0f} times less (target {target})"
            )
    sys.exit(misses > 0)
