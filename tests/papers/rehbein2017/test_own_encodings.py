"""A user's own encodings get what the built-in ones get."""

import sys
from dataclasses import replace

import numpy as np
import pytest

from lingblame.core.corpus import concatenate
from lingblame.formats.conllu import read_conllu, write_conllu
from lingblame.papers.rehbein2017.findings import train_on
from lingblame.papers.rehbein2017.schemes.encodings import convert
from lingblame.study.params import study_from
from lingblame.support.arrays import map_distinct
from lingblame.support.errors import LingblameError
from support.workspace import EXAMPLES, make_workspace, run_in_process

# Converts as `lingblame convert --encoding prep` does, and starts sooner.
CONVERT = """\
import sys
from pathlib import Path
from lingblame.formats.conllu import read_conllu, write_conllu
from lingblame.papers.rehbein2017.schemes import encodings
direction, source, target = sys.argv[1:]
if direction == "convert_back" and "#" in Path(source).read_text():
    sys.exit("the way back can see comments")
write_conllu(Path(target), getattr(encodings, direction)(read_conllu(Path(source)), "prep", 2))
"""
COMMAND = f"'{sys.executable}' convert.py %s {{input}} {{output}}"
PARAMS = f"""\
corpora:
  toy:
    language: qaa
    train: examples/treebank.conllu
    gold: examples/udp/gold.conllu
    max_train_sentences: 12
    encodings: [prep]
    own_encodings:
      files: {{files: "prep/*.conllu", back: "{COMMAND % "convert_back"}"}}
      command: {{convert: "{COMMAND % "convert"}", back: "{COMMAND % "convert_back"}"}}
      same: {{files: [examples/udp/gold.conllu, examples/treebank.conllu]}}
      renamed: {{files: renamed.conllu}}
parsers:
  graph: {{epochs: 2}}
classifier: {{trees: 2}}
"""
FILES = {"train": EXAMPLES / "treebank.conllu", "test": EXAMPLES / "udp/gold.conllu"}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = make_workspace(tmp_path_factory.mktemp("own"), PARAMS)
    (folder / "convert.py").write_text(CONVERT)
    converted = {part: convert(read_conllu(path), "prep", 2) for part, path in FILES.items()}
    for part, corpus in converted.items():
        write_conllu(folder / f"prep/{part}.conllu", corpus.select(range(corpus.sentence_count)[::-1]))
    whole = concatenate(list(converted.values()))
    renamed = replace(whole, relation=map_distinct("comp:{}".format, whole.relation), feats=whole.xpos)
    write_conllu(folder / "renamed.conllu", renamed)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        return run_in_process(folder)


def rows(results, view, encoding, where="true"):
    frame = results.sql(f"FROM {view} WHERE encoding = ? AND {where}", [encoding])
    return frame.drop(columns=["encoding", "system"], errors="ignore").to_csv()


@pytest.mark.parametrize("encoding", ["files", "command"])
def test_a_built_in_conversion_given_by_the_user_yields_the_same_figures(results, encoding):
    for view in ["scores", "encodings", "encoding_comparisons", "encoding_budget", "encoding_effects"]:
        built_in = rows(results, view, "prep")
        assert built_in.count("\n") > 1, view
        assert rows(results, view, encoding) == built_in, view
    assert rows(results, "encoding_slices", encoding) == rows(results, "encoding_slices", "prep")
    dev = results.sql("SELECT DISTINCT dev_score FROM systems WHERE encoding IN ('prep', ?)", [encoding])
    assert len(dev) == 1


def test_an_encoding_equal_to_the_original_changes_nothing(results):
    same = results.sql("FROM encoding_comparisons WHERE encoding = 'same'")
    assert set(same.comparison) == {"own_gold", "shared_arcs"}
    assert (set(same.difference), set(same.p_value), set(same.words_percent)) == ({0}, {1}, {100})
    assert set(results.sql("FROM encoding_budget WHERE encoding = 'same'").points) == {0}
    assert "same" not in set(results.recommendations.recommended)


def test_shared_arcs_are_the_words_with_the_same_gold_head(results):
    gold = read_conllu(FILES["test"])
    shared = convert(gold, "prep", 2).head == gold.head
    scores = []
    for system in ("graph_prep", "graph"):
        words = results.sql("FROM words WHERE system = ? ORDER BY sentence, position", [system])
        scores.append(100 * np.mean((words.predicted_head.to_numpy() == gold.head)[shared]))
    (row,) = results.sql(
        "SELECT words, score, orig_score FROM encoding_comparisons "
        "WHERE encoding = 'prep' AND comparison = 'shared_arcs' AND metric = 'uas'"
    ).values.tolist()
    assert row == pytest.approx([shared.sum(), *scores])
    assert 0 < shared.mean() < 1


def test_a_scheme_that_is_not_ud_is_judged_on_full_labels_and_only_its_trees_are_taken(results):
    scores = results.scores.pivot(index="encoding", columns="metric", values="value")
    assert scores.las["renamed"] == scores.las["prep"] < scores.uas["prep"]
    assert np.isnan(scores.cnc["renamed"])
    notes = " ".join(results.sql("SELECT note FROM notes").note)
    assert "in the encoding renamed: relations are judged on full" in notes
    assert "the encoding renamed gives" in notes
    assert "renamed" not in set(results.encodings.dropna(subset="round_trip_las").encoding)


def test_the_causes_add_up_to_the_change_against_own_gold(results):
    sums = results.encoding_budget.groupby("encoding").points.sum()
    assert sums.to_dict() == pytest.approx(
        results.encoding_effects.set_index("encoding").las_change.to_dict()
    )


def test_each_kind_of_comparison_has_a_recommendation(results):
    choices = results.recommendations.set_index("comparison")
    assert choices.encodings.to_dict() == {"way_back": 4, "shared_arcs": 3}
    advice = results.sql("SELECT text FROM findings WHERE topic = 'recommendation' ORDER BY rank").text
    assert advice[0].startswith(train_on("graph", choices.recommended["way_back"]))


@pytest.mark.parametrize(
    ("entries", "message"),
    [
        ({"c-p-c": {"files": "a"}}, "is the name of a built-in encoding"),
        ({"a/b": {"files": "a"}}, "a name starts with a letter"),
        ({"sud": {}}, "give either files, or a command"),
        ({"sud": {"files": "a", "convert": "run {input} {output}"}}, "give either files, or a command"),
        ({"sud": {"files": "a", "back": "run {input}"}}, "must read {input} and write {output}"),
        ({"sud": {"convert": "run {seed} {input} {output}"}}, "{seed} is none of the placeholders"),
        ({"sud": {"files": "a"}, "SUD": {"files": "a"}}, "the encoding SUD is named twice"),
    ],
)
def test_a_faulty_entry_is_refused(entries, message):
    with pytest.raises(LingblameError) as caught:
        study_from({"corpora": {"toy": {"language": "qaa", "gold": "g", "own_encodings": entries}}}, "params")
    assert message in str(caught.value)
