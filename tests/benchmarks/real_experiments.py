"""The budget's estimates against measured gains, and the learning curve's forecast against the real gain.

python tests/benchmarks/real_experiments.py estimates [CORPUS ...]
python tests/benchmarks/real_experiments.py forecasts [TREEBANK ...]

It needs LINGBLAME_MIRROR, the spaCy pipelines below, and in UDPIPE_MODEL a model for UD 2.2 Hungarian.
The second command reuses the cached runs of the first. CPU times hold only for an empty LINGBLAME_CACHE.
"""

import io
import os
import sys
import time
from collections import Counter
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd

import lingblame
from lingblame.api import tabulating
from lingblame.experiments.more_data import SHARES, forecast, nested_samples
from lingblame.formats.text import read_text
from lingblame.formats.treebanks import with_metadata
from lingblame.stats.clusters import Clusters
from lingblame.study.model import Settings
from lingblame.support.files import derive_seed
from lingblame.systems.layers import WORDS, up_to
from lingblame.systems.registry import open_system
from lingblame.systems.system import Runner
from lingblame.tasks import udp

sys.path.insert(0, str(Path(__file__).parents[1]))
from support.mirror import mirror_path, ud, ud_path

TRANSITION = "train:transition"
TRAINED = (
    "ru_taiga",
    "ga_idt",
    "gl_treegal",
    "sme_giella",
    "la_perseus",
    "sl_sst",
    "cu_proiel",
    "sv_lines",
    "af_afribooms",
    "ug_udt",
)
"""Of UD 2.2. None of them had a part in choosing the forecast's form or its interval."""
PARSERS = {
    "fi_tdt": ("spacy:fi_core_news_md", "r2.16", False),
    "da_ddt": ("spacy:da_core_news_md", "r2.5", False),
    "el_gdt": ("spacy:el_core_news_md", "r2.5", True),
    "hu_szeged": (f"udpipe:{os.environ.get('UDPIPE_MODEL')}", "r2.2", True),
    **dict.fromkeys(TRAINED, (TRANSITION, "r2.2", True)),
}
"""For each treebank a system, the release, and whether the mirror has the system's training data."""
NAMES = "masakhaner2-wol"


def _analyse(corpus):
    if corpus == NAMES:
        text = "\n".join(read_text(mirror_path(f"ner/{NAMES}/gold.txt.xz")).lines)
        # The model knows no dates. Short sentences with a name keep it to minutes on a CPU.
        blocks = text.replace(" B-DATE", " O").replace(" I-DATE", " O").split("\n\n")
        gold = "\n\n".join([each for each in blocks if " B-" in each and each.count("\n") < 20][:200])
        return lingblame.analyze(io.StringIO(gold + "\n"), "hf:dslim/bert-base-NER", task="ner")
    system, release, has_train = PARSERS[corpus]
    train = ud_path(release, corpus, "train") if has_train else None
    return lingblame.analyze(ud_path(release, corpus, "test"), system, train=train)


def _cost_of_experiments(corpus):
    """The results, with the words that the experiments ran and their CPU seconds outside the model."""
    spent, measure, run = Counter(), tabulating.experiment_tables, Runner.words

    def timed(key, function):
        def call(*arguments, **options):
            start = time.process_time()
            result = function(*arguments, **options)
            spent[key] += time.process_time() - start
            return result

        return call

    def counted(runner, words, layer):
        spent["words"] += len(words)
        kind = type(runner.model)
        with patch.multiple(kind, **{key: timed("model", getattr(kind, key)) for key in ("load", "predict")}):
            return run(runner, words, layer)

    def watched(*arguments, **options):
        with patch.object(Runner, "words", counted):
            return timed("all", measure)(*arguments, **options)

    with patch.object(tabulating, "experiment_tables", watched):
        return _analyse(corpus), spent["words"], spent["all"] - spent["model"]


def estimates(chosen):
    for corpus in chosen or [*PARSERS, NAMES]:
        results, run, seconds = _cost_of_experiments(corpus)
        words, rows = len(results.sql("FROM words")), results.experiments.dropna(subset="points")
        print(f"{corpus}: {words} words, loses {results.budget.total[0]:.2f}")
        print(
            f"The experiments took {run / words:.1f} passes, and {seconds:.1f} CPU seconds beside the model"
        )
        columns = ["name", "kind", "points", "low", "high", "coverage", "estimate", "disagrees"]
        print(rows[columns].round(2).to_string(index=False), *rows.method, "", sep="\n", flush=True)


def _forecast_and_gain(treebank):
    """As if the user had half of the training data, and then got the rest."""
    train, test = (with_metadata(ud("r2.2", treebank, part)) for part in ("train", "test"))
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
    curve = 100 * losses.sum(axis=1) / len(test)
    print(treebank, list(map(len, parts)), curve.round(2), flush=True)
    return {
        "treebank": treebank,
        "gain": curve[-2] - curve[-1],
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
