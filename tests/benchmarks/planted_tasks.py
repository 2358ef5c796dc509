"""How often a task names a cause planted in real Turkish words, and how often it blames chance.

python tests/benchmarks/planted_tasks.py [RUNS [TASK ...]]

Every word is wrong with probability 0.08. In the planted system, a word in the genitive is with 0.5.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

sys.path.insert(0, str(Path(__file__).parents[1]))
from lingblame.analysis.diagnose import diagnose
from lingblame.formats.frames import Frame
from lingblame.formats.sigmorphon import TAGS
from support.evaluated import diagnosis_of
from support.mirror import mirror_path, ud
from support.scoring import read_gold

NOISE, PLANTED = 0.08, 0.5
LEAST_FOUND, MOST_FALSE = 0.95, 0.2
"""The budget and the slices each allow 5%, and a few runs measure that roughly."""
WRONG = {
    "udp": ("relation", lambda _: "orphan"),
    "asr": ("form", lambda words: words["form"] + "q"),
    "translation": ("form", lambda words: words["form"] + "q"),
    "upos": ("upos", lambda words: np.where(words["upos"] == "NOUN", "ADJ", "NOUN")),
    "feats": ("feats", lambda _: "Case=Ess"),
    "lemma": ("lemma", lambda words: words["lemma"] + "n"),
    "ner": ("tag", lambda _: "O"),
    "inflection": ("form", lambda words: words["form"] + "n"),
    "table": ("is_error", lambda _: True),
}


def gold_of(task):
    """For ner, each noun is an entity."""
    if task == "inflection":
        words = read_gold(task, mirror_path("inflection/tur/gold.tsv.xz"))
        return pd.DataFrame({"lemma": words.lemma, "form": words.form, "tags": words.extra[TAGS]})
    words = ud("r2.2", "tr_imst", "test")
    columns = {name: getattr(words, name) for name in ("sentence", "form", "lemma", "upos", "feats")}
    own = {
        "udp": {"head": words.head, "relation": words.relation},
        "ner": {"tag": np.where(words.upos == "NOUN", "B-X", "O")},
        "table": {"is_error": False},
    }
    return pd.DataFrame(columns | own.get(task, {}))


def findings(task, gold, rate, rng):
    """Those that blame a cause or a slice, the costliest first."""
    column, wrong = WRONG[task]
    output = gold.assign(**{column: gold[column].mask(rng.random(len(gold)) < rate, wrong(gold))})
    given = (output, {}) if task == "table" else (gold, {"system": Frame("system", output)})
    rows = pd.DataFrame(diagnose(diagnosis_of(Frame("gold", given[0]), given[1], task=task))["findings"])
    return rows[rows["kind"].isin(["budget", "slice"]) & rows["p_value"].notna()].sort_values(
        "cost", ascending=False
    )


def measure(task, runs):
    gold, found, false = gold_of(task), 0, 0
    is_genitive = gold["tags" if task == "inflection" else "feats"].str.contains(r"Case=Gen|\bGEN\b")
    for seed in range(runs):
        rng = np.random.default_rng(seed)
        top = findings(task, gold, np.where(is_genitive, PLANTED, NOISE), rng).head(1)
        found += top["text"].str.contains("Case=Gen", case=False).any()
        false += len(findings(task, gold, NOISE, rng)) > 0
    print(
        f"{task}: the genitive comes first in {found} of {runs} runs; chance is blamed in {false}", flush=True
    )
    return found >= LEAST_FOUND * runs and false <= MOST_FALSE * runs


if __name__ == "__main__":
    runs = int(sys.argv[1]) if len(sys.argv) > 1 else 20
    met = [measure(task, runs) for task in sys.argv[2:] or WRONG]
    sys.exit(not all(met))
