"""How often the budget's intervals cover the costs that are planted in 200 items.

Usage: PYTHONPATH=tests python tests/benchmarks/item_coverage.py [ROUNDS]
"""

import sys
from collections import defaultdict

import numpy as np

from lingblame.analysis.context import CorpusAnalysis
from lingblame.analysis.evaluate import evaluate_corpus
from lingblame.analysis.gold import read_gold
from lingblame.analysis.settings import CorpusSettings, DiagnosisSettings
from lingblame.features.language import build_language
from lingblame.formats.given import as_input
from support.item_logs import planted


def budget_of(table, seed):
    settings, inputs = CorpusSettings("items", "und", "unknown", seed, 10, 100, {}), [as_input(table, "gold")]
    gold = read_gold(settings, inputs, build_language([], seed, 100), None)
    corpus, _ = evaluate_corpus("items", gold, inputs, 10, {})
    return CorpusAnalysis(corpus, DiagnosisSettings(), seed).budgets.of("system")


def main(rounds):
    for is_binary in (True, False):
        found = defaultdict(list)
        for seed in range(rounds):
            table, costs = planted(200, seed, is_binary=is_binary)
            budget = budget_of(table, seed)
            for cause, cost in {**costs, "rare_words": 0}.items():
                line = budget.lines[cause]
                found[cause].append((line.low <= cost <= line.high, line.points, cost))
        for cause, rows in found.items():
            covered, points, cost = np.mean(rows, axis=0)
            outcome = "right or wrong" if is_binary else "a skewed number"
            print(f"{outcome}, {cause}: {covered:.1%} covered; {points:.1f} points for {cost:.1f}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 400)
