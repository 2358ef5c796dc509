"""CPU time of our forest for one output, against scikit-learn doing the same fits.

python tests/benchmarks/forest_speed.py [TREEBANK ...]
"""

import sys
import time
from pathlib import Path

from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import cross_val_score

sys.path.insert(0, str(Path(__file__).parents[1]))

from lingblame.features.registry import CONTROL
from lingblame.papers.bollmann2021.settings import ClassifierSettings
from lingblame.papers.bollmann2021.tokens import ablated_fits, ablations, full_and_control
from support.labelled import real_errors

SETTINGS = ClassifierSettings()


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


def cpu_seconds(analysis, tokens):
    start = time.process_time()
    analysis(tokens)
    return time.process_time() - start


if __name__ == "__main__":
    for treebank in sys.argv[1:] or ["en_gum"]:
        tokens = real_errors(treebank)
        our_forest(tokens)  # Loads the compiled code, which a run does once for all its outputs.
        fast, slow = cpu_seconds(our_forest, tokens), cpu_seconds(their_forest, tokens)
        print(
            f"{treebank}, {len(tokens.is_error):,} tokens: {fast:.2f} s against {slow:.2f} s, "
            f"{slow / fast:.0f} times less"
        )
