"""udp, sem, vmwe and mt through the real pipeline, with no mirror."""

import shutil

import pytest

from lingblame import open_results
from support.commands import run_relayed
from support.workspace import make_workspace

PARAMS = """\
corpora:
  all:
    members:
      udp:
        language: qaa
        gold: examples/udp/gold.conllu
        submissions: {path: runs.zip, member: "system-{system}.conllu"}
      sem:
        task: sem
        language: qaa
        gold: examples/sem/gold.txt
        submissions: examples/sem/system-{system}.txt
      vmwe:
        task: vmwe
        language: qaa
        gold: examples/vmwe/gold.cupt
        systems: {a: examples/vmwe/system-a.cupt}
      mt:
        task: mt
        language: qaa
        gold: examples/mt/gold.tags
        systems: {a: examples/mt/system-a.txt}
languages:
  qaa:
    reference: [examples/treebank.conllu, examples/udp/gold.conllu]
    unimorph: lexicon.tsv
taggers:
  qaa: {train: examples/treebank.conllu, options: iterations=1}
classifier: {trees: 10}
diagnosis: {permutations: 1, resamples: 200}
"""


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    return make_workspace(tmp_path_factory.mktemp("tasks"), PARAMS)


@pytest.fixture(scope="module", autouse=True)
def printed(workspace):
    (workspace / "examples/udp/system-cut.conllu").write_text("1\tmel\t_\t_\t_\t_\t0\troot\t_\t_\n")
    shutil.make_archive(workspace / "runs", "zip", workspace / "examples/udp")
    (workspace / "lexicon.tsv").write_text(
        "mel\tmel\tN;NOM;SG\nmeli\tmel\tV;PRS\nfer\tferet\tN;ACC;PL\nbroken\n"
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("LINGBLAME_MIRROR", raising=False)
        return run_relayed("dvc", "repro", cwd=workspace)


@pytest.fixture
def results(workspace):
    return open_results(workspace / "data")


def test_every_task_gets_classifiers(results):
    gains = results.sql("SELECT task, system, delta_f1 FROM morphology_gain ORDER BY ALL")
    assert gains[["task", "system"]].agg(" ".join, axis=1).tolist() == [
        "mt a",
        "sem a",
        "sem b",
        "udp a",
        "udp b",
        "vmwe a",
    ]
    assert gains.delta_f1.notna().all()


@pytest.mark.parametrize("task", ["udp", "sem"])
def test_the_planted_genitive_is_found(results, task):
    rates = results.sql(
        "SELECT feature FROM feature_counts WHERE task = ? AND system = 'a' AND category = 'U:Case' "
        "ORDER BY errors / tokens DESC",
        [task],
    )
    assert rates.feature[0] == "U:Case=Gen"


def test_the_sources_of_features_are_recorded(results):
    corpora = results.corpora.set_index("task")
    assert corpora.annotation["udp"] == "gold"
    assert corpora.annotation[["sem", "vmwe", "mt"]].str.startswith("UDPipe trained on").all()
    assert set(corpora.lexical_source) == {"UniMorph"}
    assert corpora.frequency_source.str.startswith("reference treebanks").all()
    features = results.sql(
        "SELECT unnest(features) AS feature FROM words WHERE corpus = 'udp' AND form = 'mel'"
    )
    assert {"AMBIG_POS=YES", "AMBIG_LEX=YES"} <= set(features.feature)
    assert "lexicon.tsv: 1 rows give no analysis and are skipped" in set(results.notes.note)


def test_an_unreadable_submission_is_recorded_and_shown(results, workspace, printed):
    (failure,) = results.failures.itertuples()
    assert (failure.corpus, failure.system) == ("udp", "cut")
    assert "runs.zip: system-cut.conllu, line 1: ends early" in failure.reason
    assert f"lingblame: note: udp: the system cut is left out: {failure.reason}" in printed.stderr
    assert any(
        "system-cut.conllu, line 1" in page.read_text() for page in workspace.glob("reports/**/*.html")
    )
