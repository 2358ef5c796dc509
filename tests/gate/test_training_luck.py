"""What the gate allows for luck in training, with one run a side and with several."""

import numpy as np
import pandas as pd
import pytest

import lingblame
from lingblame import Runs
from lingblame.api.check import check
from support import commands
from support.simulations import seeds

SIZE = 4000
WORDS = pd.DataFrame({"sentence": np.arange(SIZE) // 10, "form": np.arange(SIZE).astype(str), "upos": "NOUN"})


def tagger(percent_wrong, seed):
    """Runs share no errors but by chance, so that much changes between any two."""
    is_wrong = np.random.default_rng(seed).permutation(SIZE) < percent_wrong / 100 * SIZE
    return WORDS.assign(upos=np.where(is_wrong, "VERB", "NOUN"))


@pytest.fixture
def versions(tmp_path):
    def analyse(new, old):
        """Each is the percentage of wrong words in each run."""
        for first, (name, rates) in enumerate({"new": new, "old": old}.items()):
            runs = Runs(*(tagger(rate, [first, seed]) for seed, rate in enumerate(rates)))
            lingblame.analyze(WORDS, {"p": runs}, tmp_path / name, task="upos", report=False)
        return tmp_path / "new", str(tmp_path / "old")

    return analyse


def test_a_drop_that_may_be_luck_is_a_warning_and_fails_the_strict_gate(versions):
    new, old = versions([24], [20])
    allowing, strict = (
        commands.lingblame("check", new, "--against", old, *flags, check=False)
        for flags in ([], ["--strict"])
    )
    assert (allowing.returncode, strict.returncode) == (0, 3)
    assert "WARNING     " in allowing.stdout
    assert "is not ruled out" in allowing.stdout
    assert "Train again, or give more runs" in allowing.stdout
    assert allowing.stdout.endswith("No regression; 1 warning.\n")


@pytest.mark.parametrize(
    ("new", "old", "regressions", "warnings"),
    [
        ([40], [20], 1, 0),
        ([24, 23.8, 24.2], [20, 20.2, 19.8], 1, 0),
        ([30, 18, 24], [14, 26, 20], 0, 1),
        ([24], [20, 20.2, 19.8], 1, 0),
        ([24], [14, 26, 20], 0, 1),
        ([40, 46], [20], 1, 0),
        ([20, 30, 45], [14, 15, 16], 1, 0),
        ([15, 15, 60], [14, 15, 16], 1, 0),
        ([15, 15, 30, 45, 80], [15], 1, 0),
    ],
)
def test_a_drop_fails_if_it_exceeds_the_luck_that_the_runs_show(versions, new, old, regressions, warnings):
    verdict = check(*versions(new, old), 0)
    assert (verdict.regressions, verdict.warnings) == (regressions, warnings)


def test_a_slice_that_collapses_unevenly_in_the_new_runs_fails(tmp_path):
    is_dative = np.arange(SIZE) % 20 == 0
    gold, luck = (
        WORDS.assign(feats=np.where(is_dative, "Case=Dat", "_")),
        np.random.default_rng(0).random(SIZE),
    )
    for name, shares in {"new": (0.9, 0.5, 0.15), "old": (0, 0, 0)}.items():
        runs = [tagger(10 + 3 * (name == "old"), seed) for seed in range(3)]
        for run, share in zip(runs, shares, strict=True):
            run.loc[is_dative & (luck < share), "upos"] = "VERB"
        lingblame.analyze(gold, {"p": Runs(*runs)}, tmp_path / name, task="upos", report=False)
    lines = check(tmp_path / "new", str(tmp_path / "old"), 0).lines
    assert any(line.startswith("  REGRESSION  words with Case=Dat") for line in lines)


def test_real_transformers_seldom_fail_against_their_other_seeds():
    found = seeds.between_seeds(seeds.BAVARIAN, 1).mean()
    assert found.fails <= 0.1 < 0.4 < found["fails or warns"]
