"""The schemes study, and the splits of a treebank."""

import sys

import pytest

from lingblame.formats.conllu import read_conllu
from lingblame.papers.rehbein2017.parsers.settings import GraphSettings, Run
from lingblame.papers.rehbein2017.schemes.encodings import convert
from lingblame.papers.rehbein2017.stages.parse import ParsePlan
from lingblame.study.fingerprints import code_files
from lingblame.study.stages.registry import run_stage
from lingblame.study.workspace import Workspace
from lingblame.support.errors import LingblameError
from support.samples import conllu_text
from support.workspace import EXAMPLES, ROOT, edit, make_workspace, run_in_process

# A user's parser: every word hangs from the one before it.
CHAIN = """\
import sys
rows = [line.split("\\t") for line in open(sys.argv[1], encoding="utf-8")]
for row in rows:
    if row[0].isdigit():
        row[6:8] = str(int(row[0]) - 1), "root" if row[0] == "1" else "case"
open(sys.argv[2], "w", encoding="utf-8").write("".join("\\t".join(row) for row in rows))
"""
PARAMS = f"""\
corpora:
  toy:
    language: qaa
    train: examples/treebank.conllu
    gold: examples/udp/gold.conllu
    encodings: [prep, c-p-c]
parsers:
  chain: {{kind: command, command: "'{sys.executable}' chain.py {{input}} {{output}}", encodings: [prep]}}
  graph: {{epochs: 2, seeds: 2, tags: predicted}}
classifier: {{trees: 5}}
"""


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = make_workspace(tmp_path_factory.mktemp("schemes"), PARAMS)
    (folder / "chain.py").write_text(CHAIN)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        return run_in_process(folder)


def test_the_grid_is_complete(results):
    grid = results.sql(
        "SELECT parser, encoding, count(seed) FROM systems GROUP BY ALL ORDER BY ALL"
    ).values.tolist()
    assert grid == [
        *(["chain", "orig", 1], ["chain", "prep", 1]),
        *(["graph", "cop-prep-coord", 2], ["graph", "orig", 2], ["graph", "prep", 2]),
    ]


def test_an_output_is_judged_against_gold_in_its_encoding(results):
    original = read_conllu(EXAMPLES / "udp/gold.conllu")
    uas = {}
    for encoding in ("orig", "prep"):
        gold = convert(original, encoding, 2)
        uas[encoding] = 100 * (gold.head == gold.position - 1).mean()
        tokens = results.sql(
            "SELECT head FROM words WHERE system = ? ORDER BY sentence, position",
            ["chain" if encoding == "orig" else f"chain_{encoding}"],
        )
        assert tokens["head"].tolist() == gold.head.tolist()
    assert uas["prep"] > uas["orig"]
    scores = results.scores.query("parser == 'chain'").pivot(
        index="encoding", columns="metric", values="value"
    )
    assert scores.uas.to_dict() == pytest.approx(uas)
    change = results.sql("SELECT cnc_change FROM encoding_effects WHERE parser = 'chain'").cnc_change.item()
    assert change == pytest.approx(scores.cnc["prep"] - scores.cnc["orig"])


def test_predicted_tags_have_a_measured_cost_and_gold_tags_have_none(results):
    mistagged = results.sql(
        "SELECT parser, count(*) FILTER (predicted_feats <> feats) > 0 FROM words GROUP BY parser"
    )
    assert dict(mistagged.values) == {"chain": False, "graph": True}
    measured = results.sql(
        "SELECT system, points FROM experiments JOIN systems USING (system) "
        "WHERE name = 'gold_tags' AND runs IS NULL"
    )
    errors = results.sql(
        "SELECT system, 100 * (any_value(mean_loss) - avg(loss)) FROM internal.outcomes "
        "JOIN systems USING (system) WHERE output_variant = 'gold_tags' GROUP BY system"
    )
    assert len(measured) == 6
    assert dict(measured.values) == pytest.approx(dict(errors.values))


def test_round_trips_and_measures_cover_each_encoding(results):
    encodings = results.encodings.set_index("encoding")
    kept = encodings.round_trip_las_no_punct.dropna()
    assert kept.index.tolist() == ["cop-prep-coord", "prep"]
    assert (kept > 99).all()
    lost = results.sql(
        "SELECT encoding, len(lost_sentences) > 0, round_trip_las < 100 FROM encodings"
    ).dropna()
    assert lost.iloc[:, 1].tolist() == lost.iloc[:, 2].tolist()
    assert encodings.dlm_ratio["orig"] == 1 < encodings.dlm_ratio["prep"]
    assert encodings.ade_change.tolist() == pytest.approx((encodings.ade - encodings.ade["orig"]).tolist())


def test_one_corpus_gives_no_regression_but_a_reason(results):
    table = results.regressions
    assert set(table.other_parser.dropna()) == {"graph"}
    assert table.p.isna().all()
    assert set(table.reason) == {"too few points: 1, where 5 are needed"}


def test_editing_the_script_of_a_command_changes_its_plan(tmp_path, monkeypatch):
    def plan():
        run_stage(Workspace(tmp_path), "plan")
        return (tmp_path / "data/plan/parse/toy/chain.json").read_text()

    monkeypatch.chdir(make_workspace(tmp_path, PARAMS))
    (tmp_path / "chain.py").write_text(CHAIN)
    before = plan()
    edit(tmp_path / "chain.py", "case", "dep")
    assert plan() != before


def test_no_edit_to_an_analysis_or_the_report_retrains_a_parser():
    plan = ParsePlan(1, GraphSettings(), [Run("toy", "graph", "graph", "orig", 1, predicted_tags=True)])
    files = {path.relative_to(ROOT / "stages/lingblame").as_posix() for path in code_files("parse", plan)}
    assert "papers/rehbein2017/parsers/tagger.py" in files
    layers = {"analysis", "api", "cli", "features", "report", "stats", "store", "tasks"}
    assert [name for name in files if name.partition("/")[0] in layers or "bollmann" in name] == []


@pytest.fixture
def split(tmp_path, monkeypatch):
    def split(parts, keys):
        monkeypatch.chdir(tmp_path)
        sentence = conllu_text("a/X/0/root b/X/1/obj")
        (tmp_path / "all.conllu").write_text("".join(f"# set = {part}\n{sentence}" for part in parts))
        corpus = f"{{language: qaa, treebank: all.conllu, encodings: orig, {keys}}}"
        (tmp_path / "params.yaml").write_text(f"corpora:\n  toy: {corpus}")
        encodings = run_in_process(tmp_path).encodings
        return {part: encodings[f"{part}_sentences"].item() for part in ("train", "dev", "test")}

    return split


def test_splits(split):
    assert split(["x"] * 100, "") == {"train": 81, "dev": 9, "test": 10}
    parts = ["dev"] * 2 + ["train"] * 20 + ["test"] * 3
    assert split(parts, "split_by: set, max_train_sentences: 7") == {"train": 7, "dev": 2, "test": 3}


@pytest.mark.parametrize(
    ("parts", "keys", "message"),
    [
        (["train", "eval"], "split_by: set", "line 6: the sentence needs a comment"),
        (["train"] * 20, "split_by: set", "no sentence has the comment `# set = test`"),
        (["x"] * 9, "", "too few to hold out a tenth"),
        (["x"] * 20, "ignore: ig", "has no relation 'ig'"),
    ],
)
def test_wrong_splits_are_refused(split, parts, keys, message):
    with pytest.raises(LingblameError, match=message):
        split(parts, keys)
