"""How often the budget's intervals cover the costs that are planted in skewed bits, on real English words.

Usage: PYTHONPATH=tests python tests/benchmarks/surprisal_coverage.py [ROUNDS]
"""

import sys
from collections import defaultdict

import numpy as np
import pandas as pd

from lingblame.analysis.context import CorpusAnalysis
from lingblame.analysis.evaluate import evaluate_corpus
from lingblame.analysis.gold import read_gold
from lingblame.analysis.settings import CorpusSettings, DiagnosisSettings
from lingblame.features.frequency import wordfreq_input
from lingblame.features.language import build_language
from lingblame.formats.given import as_input
from support.bits import bits_table, english_sample
from support.samples import input_of


def scored(gold, bits):
    return as_input(bits_table(gold.scored, bits), "system", "model")


def planted_costs(gold):
    """Each cause's bits for each word, and which words carry bits."""
    words, output = gold.scored, gold.evaluate(scored(gold, 1))
    zipf, context = (output.columns[name].values for name in ("zipf", "context"))
    is_plural = (words.upos == "NOUN") & np.array(["Number=Plur" in each for each in words.feats])
    costs = {
        "frequency": 1.5 * np.clip(6 - zipf, 0, 4.5),
        "context": 4 / (1 + context) * (context < 10),
        "morphology": 3.0 * is_plural,
        "word_length": np.zeros(len(words)),
    }
    return costs, output.evaluation.items.labelled


def main(rounds):
    settings, inputs = (
        CorpusSettings("surprisal", "eng", "English", 1, 10, 20, {}),
        [input_of(english_sample(), "gold")],
    )
    gold = read_gold(settings, inputs, build_language([wordfreq_input("eng")], 1, 20), None)
    (costs, judged), words, found = planted_costs(gold), gold.scored, defaultdict(list)
    document = pd.factorize(words.metadata["document"])[0][words.sentence]
    for seed in range(rounds):
        draw = np.random.default_rng(seed)
        # Noise multiplies, for each word and each document, so hard words scatter most.
        noise = draw.gamma(2, 1 / 2, len(words)) * draw.gamma(50, 1 / 50, document.max() + 1)[document]
        bits = (4 + sum(costs.values())) * noise * judged
        corpus, _ = evaluate_corpus("gold", gold, [*inputs, scored(gold, bits)], 10, {})
        lines = CorpusAnalysis(corpus, DiagnosisSettings(), seed).budgets.of("model").lines
        for cause, cost in costs.items():
            line, truth = lines[cause], cost[judged].mean()
            found[cause].append((line.low <= truth <= line.high, line.points, truth))
    print(f"The bits have a skewness of {pd.Series(bits[judged]).skew():.1f}")
    for cause, rows in found.items():
        covered, points, truth = np.mean(rows, axis=0)
        print(f"{cause}: {covered:.1%} covered; {points:.3f} bits for {truth:.3f}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 300)
