"""CPU time of one system's complete analysis, against RandomForestClassifier doing the same fits.

python tests/benchmarks/forest_speed.py [TREEBANK ...]
"""

import sys
import time
from pathlib import Path

from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import cross_val_score

sys.path.insert(0, str(Path(__file__).parents[1]))
from lingblame.features.registry import CONTROL
from lingblame.learn.settings import ClassifierSettings
from lingblame.analysis.prediction.tokens import ablations, full_and_control, importance
from support.labelled import real_errors

TARGET = 30


def ours(tokens):
    full_and_control(tokens, ClassifierSettings(), 0).f1(tokens.is_error)
    importance(tokens, ClassifierSettings(), 0)


def plain(tokens):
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
    ratios = []
    for treebank in sys.argv[1:] or ["en_gum", "et_edt"]:
        tokens = real_errors(treebank)
        ours(tokens)  # Loads the compiled kernel, which a run does once for all its systems.
        fast, slow = cpu_seconds(ours, tokens), cpu_seconds(plain, tokens)
        ratios.append(slow / fast)
        fits = 11 + len(ablations(tokens.features))
        print(
            f"{treebank}: {len(tokens.is_error)} tokens, {fits} fits: {fast:.2f} s against {slow:.1f} s, ",
            end="",
        )
        print(f"{slow / fast:.0f} times less (target {TARGET})")
    sys.exit(min(ratios) < TARGET)
