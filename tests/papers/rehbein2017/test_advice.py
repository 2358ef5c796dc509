"""What the comparison of encodings concludes, on planted errors."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from lingblame.analysis.context import CorpusAnalysis, StudyView
from lingblame.analysis.evaluate import evaluate_corpus
from lingblame.analysis.gold import read_gold
from lingblame.analysis.settings import CorpusSettings, DiagnosisSettings
from lingblame.features.language import Language
from lingblame.formats.conllu import format_conllu, parse_conllu
from lingblame.formats.text import Text
from lingblame.papers.rehbein2017 import across_treebanks, analyses
from lingblame.papers.rehbein2017.parsers.settings import Run
from lingblame.papers.rehbein2017.runs import ParserRuns
from lingblame.papers.rehbein2017.schemes.encodings import convert
from lingblame.papers.rehbein2017.schemes.names import OwnEncoding
from support.samples import input_of
from support.toy_treebank import toy_treebank


def with_many_adjectives(corpus):
    """A slice needs many different words."""
    text = re.sub(r"\ta\d\ta\d", lambda word: 2 * f"\ta{word.start() % 97}", format_conllu(corpus))
    return parse_conllu(Text.of(text))


KEEP = "Keep the original trees for the parser “p”"
PARTS = {part: with_many_adjectives(toy_treebank(300, n)) for n, part in enumerate(("train", "dev", "test"))}


def planted(**chances):
    """The tables for a parser that attaches each word to the root with a chance: a function of the trees.

    `prep` has its way back, and `mine` is the same trees with none. `same` has the trees of `orig`.
    """

    def encoded(encoding, part):
        return convert(PARTS[part], "orig" if encoding in ("orig", "same") else "prep", 2)

    def parsed(run, part):
        trees = encoded(run.encoding, part)
        is_hit = np.random.default_rng(len(part)).random(len(trees)) < chances[run.encoding](trees, part)
        return Text.of(format_conllu(replace(trees, head=np.where(is_hit, 0, trees.head))))

    files = [input_of(format_conllu(PARTS["test"]), "gold"), input_of(format_conllu(PARTS["train"]), "train")]
    settings = CorpusSettings("udp", "und", "Unknown", 1, 10, 20, {"scheme": "ud2"})
    gold = read_gold(settings, files, Language(), None)
    runs = [Run("toy", f"p_{encoding}", "p", encoding, 1) for encoding in chances]
    trained = ParserRuns(gold, runs, dict.fromkeys(["mine", "same"], OwnEncoding()), encoded, parsed).outputs(
        list(chances)
    )
    corpus, _ = evaluate_corpus("toy", gold, files, 10, trained)
    return analyses.analyse(CorpusAnalysis(corpus, DiagnosisSettings(), 1))


def on_adjectives(chance, on_dev=None):
    return lambda trees, part: (on_dev if on_dev and part == "dev" else chance) * (trees.upos == "ADJ")


def texts(tables, topic):
    findings = tables["findings"]
    return findings.text[findings.topic == topic].tolist()


def test_a_gain_after_the_way_back_is_recommended():
    tables = planted(orig=on_adjectives(0.5), prep=on_adjectives(0.2))
    (advice,), (place,) = texts(tables, "recommendation"), texts(tables, "slice")
    assert re.match(r"On .*, p_orig is [45]\d\.\d% wrong and p_prep [12]\d", place)
    assert re.match(r"Train the parser “p” on the encoding prep .*LAS by \+.* after converting back", advice)


@pytest.mark.parametrize("encoding", ["prep", "mine"])
@pytest.mark.parametrize(
    "errors",
    [on_adjectives(0.3), on_adjectives(0.6), on_adjectives(0.3, on_dev=0.1), on_adjectives(0.1, on_dev=0.6)],
    ids=["tie", "loss", "gain on dev alone", "gain on test alone"],
)
def test_anything_less_is_advice_to_train_on_orig(encoding, errors):
    tables = planted(orig=on_adjectives(0.3), **{encoding: errors})
    (advice,) = texts(tables, "recommendation")
    assert advice.startswith(KEEP)
    assert "95% CI" in advice


def test_a_gain_on_the_shared_arcs_is_advice_with_its_condition():
    tables = planted(orig=on_adjectives(0.5), prep=on_adjectives(0.5), mine=on_adjectives(0.2))
    first, second = texts(tables, "recommendation")
    assert first.startswith(KEEP)
    assert second.startswith("Train the parser “p” on the encoding mine, if trees in that encoding serve you")


def test_errors_that_follow_arc_length_are_charged_to_it_and_earn_no_advice():
    def on_long_arcs(trees, part):
        return 0.05 + 0.5 * (np.abs(trees.head - trees.position) > 2)

    tables = planted(orig=on_long_arcs, mine=on_long_arcs)
    causes = tables["encoding_budget"].set_index("cause")
    gold = [convert(PARTS["test"], encoding, 2) for encoding in ("orig", "prep")]
    orig, prep = (100 * np.mean(on_long_arcs(each, "test") * (each.head > 0)) for each in gold)
    assert orig - prep > 2
    assert causes.low["arc_length"] < orig - prep < causes.high["arc_length"]
    assert causes.from_trees["arc_length"] == pytest.approx(orig - prep, rel=0.35)
    assert "with long arcs" in texts(tables, "causes")[0]
    assert "the gold of mine is easier to reproduce" in texts(tables, "comparison")[0]
    assert "does not show which parser is better" in texts(tables, "comparison")[0]
    assert texts(tables, "recommendation")[0].startswith(KEEP)


def test_a_parser_that_is_better_on_the_same_arcs_owes_nothing_to_the_trees():
    def on_long_arcs(chance):
        return lambda trees, part: 0.05 + chance * (np.abs(trees.head - trees.position) > 2)

    causes = planted(orig=on_long_arcs(0.6), same=on_long_arcs(0.2))["encoding_budget"].set_index("cause")
    assert causes.low["arc_length"] > 0
    assert causes.from_trees["arc_length"] == 0


def test_a_clear_loss_is_called_one():
    (advice,) = texts(planted(orig=on_adjectives(0.2), prep=on_adjectives(0.6)), "recommendation")
    assert advice.startswith(f"{KEEP}: prep does worse.")


def study_tables(noise):
    """Twenty treebanks, whose gain follows entropy. Two of them have a clear gain."""
    random, names = np.random.default_rng(1), [f"t{number}" for number in range(20)]
    keys = {"task": "udp", "corpus": names, "parser": "p", "encoding": "prep"}
    measures = ["dlm_ratio", "ade_change", "ade_per_type_change", "ade_lexicalised_change"]
    measures += ["head_entropy_change"]
    points = pd.DataFrame(keys | {name: random.normal(size=20) for name in measures})
    points["cnc_change"] = noise * random.normal(size=20) - points.ade_change
    choices = pd.DataFrame(keys | {"treebank": names, "comparison": "way_back", "seeds": 3, "test_gain": 1.0})
    choices["candidate"] = "prep"
    choices["verdict"] = ["gain"] * 2 + ["no clear gain"] * 18
    choices["recommended"] = ["prep"] * 2 + ["orig"] * 18
    losses = pd.DataFrame(keys | {"comparison": "way_back", "metric": "las", "p_adjusted": 0.5})
    losses["difference"] = random.normal(-1, 0.5, 20)
    frames = {"recommendations": choices, "encoding_effects": points, "encoding_comparisons": losses}

    def query(sql):
        return next((frame for name, frame in frames.items() if name in sql), choices)

    tables = across_treebanks.analyse(StudyView(query, DiagnosisSettings(), 1))
    return {name: pd.DataFrame(rows) for name, rows in tables.items()}


def test_the_study_names_the_treebanks_for_each_encoding():
    tables = study_tables(noise=0.2)
    change, keep = texts(tables, "recommendation")
    assert "encoding prep (adpositions as heads) in t0 and t1. It brings +1.00 to +1.00 points" in change
    assert keep.startswith(f"{KEEP} in 18 other treebanks")
    assert "the encoding prep brings the parser “p” -" in texts(tables, "mean change")[0]


def test_with_few_treebanks_the_study_names_the_largest_change_against_own_gold():
    rows = [("fr", "p", 3.0, 0.01), ("fr", "q", 2.0, 0.01), ("fr", "r", 1.0, 0.3), ("bej", "p", -4.0, 0.3)]
    frame = pd.DataFrame(rows, columns=["corpus", "parser", "difference", "p_adjusted"])
    frame = frame.assign(encoding="sud", comparison="own_gold", metric="las", low=1.0, high=4.0)
    (finding,) = across_treebanks._single_changes(frame)
    assert finding.text.startswith("In fr, sud scores higher against its own converted trees")
    assert re.findall(r"(\S+) points for the parser “(\w)", finding.text) == [("+3.00", "p"), ("+2.00", "q")]


@pytest.mark.parametrize(
    ("noise", "verdict"), [(0.2, "falls with the change in arc direction entropy"), (20, "Neither")]
)
def test_entropy_is_called_a_predictor_only_where_it_is_one(noise, verdict):
    (text,) = texts(study_tables(noise), "predictor")
    assert verdict in text
