"""The diagnosis on real gold data with simulated errors, where the truth is known.

python tests/benchmarks/simulations.py [RUNS] [PART ...]

The parts are gains, power, importance, limits, slices, findings, gate, luck, coverage, documents, seeds and
continuous. Each prints its figures beside their targets. tests/stats/ runs small versions.
Each takes a multiple of RUNS, which is 100 by default.
"""

import sys
import time
from pathlib import Path

import numpy as np

from lingblame.core.scale import IDENTITY, LOGIT

sys.path.insert(0, str(Path(__file__).parents[1]))
from support.simulations import continuous, gate, intervals, seeds, slices
from support.simulations.errors import HUNGARIAN, PLANTED, POOR, RICH
from support.simulations.gains import gains, held_out

RUNS = 100
WITH_DOCUMENTS = ("bg_btb", "el_gdt", "en_gum", "hy_armtdp", "lv_lvtb", "ro_rrt", "uk_iu")


def report(label, value, low=-np.inf, high=np.inf):
    """Print one figure, and say whether it is on target."""
    met = low <= value <= high
    target = f"target {low:g} to {high:g}" if np.isfinite([low, high]).any() else ""
    print(f"{label:<72}{value:8.4f}  {target}{'' if met else '  MISSED'}", flush=True)
    return met


def check_gains():
    nulls = [("word", "len_freq"), ("len_freq", "len_freq"), ("pos", "pos_len_freq")]
    for cause, control in nulls:
        for treebank in (POOR, RICH):
            row = gains(treebank, cause, control, RUNS)
            label = f"{treebank}, errors by {cause}, over {control}"
            yield report(f"{label}: uncorrected", row.uncorrected)
            yield report(f"{label}: gain", row.gain, -0.015, 0.007)
            yield report(f"{label}: p <= 0.05", row.significant, high=0.08)


def check_power():
    for control in ("len_freq", "pos_len_freq"):
        row = gains(RICH, "oblique case", control, RUNS // 5)
        label = f"{RICH}, errors by oblique case, over {control}"
        yield report(f"{label}: gain", row.gain, low=0.007)
        yield report(f"{label}: p <= 0.05", row.significant, low=0.8)


def measure_limits():
    """What is hard to see, without targets: an effect on genitives and datives alone, and which category."""
    for control in ("len_freq", "pos_len_freq"):
        row = gains(RICH, "narrow case", control, RUNS // 5)
        label = f"{RICH}, errors by narrow case, over {control}"
        yield report(f"{label}: gain", row.gain)
        yield report(f"{label}: p <= 0.05", row.significant)
    for cause in ("oblique case", "narrow case"):
        case = held_out(RICH, cause, RUNS // 10).loc["U:Case"]
        yield report(f"{RICH}, errors by {cause}: held-out importance of Case", case.held_out)


def check_importance():
    for treebank in (RICH, POOR):
        found = held_out(treebank, "nothing", RUNS)
        yield report(
            f"{treebank}, random errors: highest mean held-out importance", found.held_out.max(), high=0.005
        )
        yield report(f"{treebank}, random errors: intervals above zero", found.above_zero.mean(), high=0.08)


def check_slices():
    nulls = ("nothing", "sentence", "word", "word and sentence", "word, mostly wrong", "word, seldom wrong")
    for treebank in (RICH, POOR):
        found = slices.top_slices(treebank, "conjunction", RUNS).count(set(PLANTED[treebank])) / RUNS
        yield report(f"{treebank}: the planted conjunction is the top slice", found, low=0.9)
        for cause in nulls:
            found = np.mean([bool(top) for top in slices.top_slices(treebank, cause, RUNS)])
            yield report(f"{treebank}, errors by {cause}: any slice", found, high=0.1)
        for cause in nulls[:3]:
            found = slices.false_differences(treebank, cause, RUNS)
            yield report(f"{treebank}, errors by {cause}: any differing slice", found, high=0.1)


def check_findings():
    for treebank in (RICH, HUNGARIAN):
        for cause in ("arc length", "arc length and luck"):
            label, false = f"{treebank}, errors by {cause}", slices.false_findings(treebank, cause, 2 * RUNS)
            yield report(f"{label}: a morphological slice is listed", false.listed)
            yield report(f"{label}: one is a finding", false.morphological, high=0.1)
            yield report(f"{label}: any slice is a finding", false["any"])
            planted = slices.power(treebank, cause, 2 * RUNS)
            yield report(f"{label}: a planted slice is a finding", planted.found, low=2 / 3)
            yield report(f"{label}: its cost is covered", planted.covered)
            yield report(f"{label}: the bias of its cost", planted.bias)
        blamed = slices.false_parts(treebank, "arc length", 2 * RUNS)
        yield report(f"{treebank}: a small part of a hard feature is blamed", blamed, high=0.1)


def check_gate():
    for treebank in (RICH, HUNGARIAN):
        for noise in gate.NOISES:
            label = f"{treebank}, {noise}"
            for name, share in gate.false_alarms(treebank, noise, RUNS).items():
                yield report(
                    f"{label}, equal versions: {name}", share, high=0.1 if name == "fails" else np.inf
                )
            for name, share in gate.catches(treebank, noise, RUNS // 2).items():
                yield report(f"{label}, a planted slice: {name}", share)


def check_training_luck():
    for treebank in (seeds.BAVARIAN, *seeds.RELEASES):
        # Runs a side, points of the drop, and the target for the share that fails.
        cases = [(1, 0, 0, 0.1), (1, 3, 0.8, 1)]
        cases += [] if treebank == seeds.BAVARIAN else [(1, 2, 0, 1), (3, 0, 0, 0.05), (3, 1, 0.9, 1)]
        for runs, points, *target in cases:
            found = seeds.between_seeds(treebank, runs, points)
            label = f"{treebank}, {len(found)} pairs of {runs} a side, drop of {points}"
            yield report(f"{label}: fails", found.fails.mean(), *target)
            yield report(f"{label}: fails or warns", found["fails or warns"].mean())
        for name, share in seeds.with_planted_slice(treebank, RUNS // 2).mean().items():
            yield report(f"{treebank}, 1 a side, a planted slice: {name}", share)
    for treebank in seeds.RELEASES:
        found = seeds.with_planted_luck(treebank, 3, 1, RUNS).mean()
        yield report(f"{treebank}, 3 a side, luck of 1 point: fails", found.fails, high=0.05)
        yield report(f"{treebank}, 3 a side, luck of 1 point: fails or warns", found["fails or warns"])


def check_documents():
    for name in (*WITH_DOCUMENTS, "f1", "wer", "chrf", "bleu", "continuous"):
        is_real = name != "continuous"
        metric, both, document = (
            intervals.real_documents(name) if is_real else intervals.continuous_documents()
        )
        for documents in (3, 4, 5, 20):
            found = intervals.coverage_by_document(
                metric, both, document, documents, 5 * RUNS, LOGIT if is_real else IDENTITY
            )
            for figure, share in found.items():
                target = () if figure == "by sentence" else (0.93,)
                yield report(
                    f"{name}, {documents} of {document.max() + 1} documents: {figure}", share, *target
                )
    for treebank in WITH_DOCUMENTS:
        covered = intervals.planted_coverage(treebank, 5 * RUNS).LAS
        yield report(f"{treebank}, planted errors in its own documents: score", covered, 0.93)


def check_coverage():
    for treebank in (RICH, POOR):
        for sentences in (100, 500):
            for name, share in intervals.coverage(treebank, sentences, 10 * RUNS).items():
                yield report(f"{treebank}, {sentences} sentences: {name} covered", share, 0.92, 0.98)
        rejected = intervals.false_rejections(treebank, 5 * RUNS)
        yield report(f"{treebank}, equal systems: p <= 0.05", rejected, high=0.08)
        yield report(f"{treebank}: p of a system against itself", intervals.p_against_itself(treebank), 1, 1)


def check_seeds():
    for runs, seed_sd in ((3, 0), (3, 1), (5, 0), (5, 1)):
        found, label = intervals.equal_encodings(runs, seed_sd, 3 * RUNS), f"{runs} seeds with sd {seed_sd}"
        yield report(f"{label}: difference covered", found.covered)
        yield report(f"{label}: an encoding of no worth recommended", found.recommended, high=0.05)


def check_continuous():
    for planted in (False, True):
        costs, label = (
            continuous.costs(5 * RUNS, planted=planted),
            "planted" if planted else "nothing planted",
        )
        for (kind, name), rows in costs.groupby(["kind", "name"]):
            yield report(f"{label}, {kind} {name}: truth", rows.truth.mean())
            yield report(f"{label}, {kind} {name}: bias", rows.error.mean())
            yield report(f"{label}, {kind} {name}: covered", rows.covers.mean(), low=0.92)
            most = 1 if rows.truth.any() else 0.07
            yield report(f"{label}, {kind} {name}: a finding", rows.is_finding.mean(), high=most)
    for name, share in continuous.mean_coverage(10 * RUNS).items():
        yield report(f"the mean loss is covered: {name}", share, 0.92, 0.98)
    for name, share in continuous.discoveries(5 * RUNS).items():
        yield report(f"nothing planted: {name}", share, high=0.05)
    for name, share in continuous.discoveries(2 * RUNS, factor=2).items():
        yield report(f"datives doubled: {name}", share)


PARTS = {
    "gains": check_gains,
    "power": check_power,
    "importance": check_importance,
    "slices": check_slices,
    "findings": check_findings,
    "gate": check_gate,
    "luck": check_training_luck,
    "coverage": check_coverage,
    "documents": check_documents,
    "seeds": check_seeds,
    "continuous": check_continuous,
    "limits": measure_limits,
}

if __name__ == "__main__":
    RUNS = next((int(each) for each in sys.argv[1:] if each.isdigit()), RUNS)
    parts = [each for each in sys.argv[1:] if not each.isdigit()]
    results = [met for part in parts or PARTS for met in PARTS[part]()]
    print(f"{results.count(False)} missed; {time.process_time():.0f} s of CPU time")
    sys.exit(not all(results))
