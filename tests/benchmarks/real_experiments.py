"""The budget's estimates against measured gains, and the learning curve's forecast against the real gain.

python tests/benchmarks/real_experiments.py estimates [SYSTEM or TREEBANK ...]
python tests/benchmarks/real_experiments.py forecasts [TREEBANK ...]

It needs LINGBLAME_MIRROR, and the spaCy pipelines below. The second reuses the parsers' runs of the first.
"""

import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd

import lingblame
from lingblame.experiments.more_data import SHARES, forecast, nested_samples
from lingblame.formats.treebanks import with_metadata
from lingblame.stats.clusters import Clusters
from lingblame.study.model import Settings
from lingblame.support.files import derive_seed
from lingblame.systems.layers import WORDS, up_to
from lingblame.systems.registry import open_system
from lingblame.tasks import udp

sys.path.insert(0, str(Path(__file__).parents[1]))
from support.mirror import ud, ud_path

TRANSITION = "train:transition"
TRAINED = {
    "ga_idt": "r2.2",
    "gl_treegal": "r2.2",
    "la_perseus": "r2.2",
    "ru_taiga": "r2.2",
    "sl_sst": "r2.2",
    "sme_giella": "r2.17",
}
PAIRS = [
    ("spacy:fi_core_news_md", "r2.16", "fi_tdt", False),
    ("spacy:da_core_news_md", "r2.5", "da_ddt", False),
    ("spacy:el_core_news_md", "r2.5", "el_gdt", True),
    *((TRANSITION, release, treebank, True) for treebank, release in TRAINED.items()),
]
"""A system, its treebank, and whether the mirror has its training data."""


def estimates(chosen):
    for system, release, treebank, has_train in PAIRS:
        if not chosen or {system, treebank} & {*chosen}:
            start, train = time.process_time(), ud_path(release, treebank, "train") if has_train else None
            results = lingblame.analyze(ud_path(release, treebank, "test"), system, train=train)
            print(f"{system}, {treebank}: {results.budget.total[0]:.1f}, {time.process_time() - start:.0f}s")
            rows = results.experiments.dropna(subset="points")
            columns = ["name", "kind", "points", "low", "high", "coverage", "estimate", "disagrees"]
            print(rows[columns].round(2).to_string(index=False), *rows.method, sep="\n", flush=True)


def _forecast_and_gain(treebank):
    """As if the user had half of the training data, and then got the rest."""
    train, test = (with_metadata(ud(TRAINED[treebank], treebank, part)) for part in ("train", "test"))
    seed = Settings().seed
    system = open_system(TRANSITION, "transition", "udp", test, train, (seed, 1))
    parts = [*nested_samples(train, (1 / 16, *SHARES), derive_seed(seed, "more data")), train]
    outputs = (system.trained_on(part)(test, up_to(WORDS)) for part in parts)
    clusters, words = Clusters(test), np.diff(test.starts)
    losses = np.array(
        [clusters.by_sentence(udp.evaluate(test, each, udp.ParsingOptions()).items.lost) for each in outputs]
    )
    foreseen = forecast(
        list(map(len, parts[:-1])), losses[:-1], lambda errors: clusters.ratio(100 * errors, words)
    )
    gain = 100 * np.sum(losses[-2] - losses[-1]) / len(test)
    return {
        "treebank": treebank,
        "gain": gain,
        **{key: getattr(foreseen, key) for key in ("points", "low", "high")},
    }


def forecasts(chosen):
    rows = pd.DataFrame(map(_forecast_and_gain, chosen or TRAINED))
    miss = rows.points - rows.gain
    print(rows.round(2).to_string(index=False))
    print(f"Mean miss {miss.abs().mean():.2f}, largest {miss.abs().max():.2f}, signed {miss.mean():+.2f}")
    print(f"The interval holds the gain in {rows.gain.between(rows.low, rows.high).sum()} of {len(rows)}")


if __name__ == "__main__":
    {"estimates": estimates, "forecasts": forecasts}[sys.argv[1]](sys.argv[2:])
