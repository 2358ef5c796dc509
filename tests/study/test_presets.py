import re

import pytest
from ruamel.yaml import YAML

from lingblame.study.initialise import initialise
from lingblame.study.params import read_study, study_from
from lingblame.study.stages.plan import all_plans
from lingblame.support.errors import LingblameError
from support.mirror import expected, mirror_path
from support.workspace import ROOT


def study_of(folder, name, only=(), mirror_only=False):
    notes = initialise(folder, name, only, mirror_only=mirror_only)
    return read_study(folder / "params.yaml"), notes


def test_the_quickstart_workspace_is_the_repositorys(tmp_path):
    """The package has copies of both files: study/presets/quickstart.yaml and study/pipeline.yaml."""
    study, _ = study_of(tmp_path, "quickstart")
    assert study == read_study(ROOT / "params.yaml")
    for name in ("dvc.yaml", ".dvcignore", ".dvc/config"):
        assert (tmp_path / name).read_text() == (ROOT / name).read_text()


def test_rehbein2017_pins_all_15_treebanks_for_225_runs(tmp_path):
    study, _ = study_of(tmp_path, "rehbein2017")
    corpora = dict(study.all_corpora())
    assert [name[:2] for name in corpora] == expected("rehbein_tables").language.tolist()
    for corpus in corpora.values():
        assert all([corpus.train, corpus.dev, corpus.gold])
        assert all(file.sha256 or file.git_blob for file in (*corpus.train, *corpus.dev, *corpus.gold))
    assert sum(len(plan.runs) for (stage, *_), plan in all_plans(study).items() if stage == "parse") == 225


def test_bollmann2021_has_the_papers_tasks_and_languages(tmp_path):
    study, _ = study_of(tmp_path, "bollmann2021")
    ours = {(corpus.task, corpus.language) for _, corpus in study.all_corpora()}
    table = expected("bollmann_table5")
    assert ours == set(zip(table.task, table.language, strict=True)) | {("mt", "eng")}
    assert sum(corpus.task == "udp" for _, corpus in study.all_corpora()) == 82
    assert len(all_plans(study)) < 100


def test_a_study_restricted_to_the_mirror_says_what_it_leaves_out(tmp_path):
    mirror_path("conll2018")
    study, notes = study_of(tmp_path, "bollmann2021", mirror_only=True)
    tasks = [corpus.task for _, corpus in study.all_corpora()]
    assert {task: tasks.count(task) for task in tasks} == {"udp": 55, "vmwe": 8, "mt": 8}
    assert any("ar_padt" in note and "sem_ca" in note for note in notes)
    assert [file.mirror.rpartition("/")[2] for file in study.taggers["de"].train] == [
        *("de_gsd-ud-dev.conllu", "de_gsd-ud-test.conllu")
    ]
    assert all(note in (tmp_path / "params.yaml").read_text() for note in notes)


def test_only_keeps_corpora_and_groups_with_what_they_need(tmp_path):
    study, _ = study_of(tmp_path, "bollmann2021", only=["tr_imst", "mt"])
    assert {group: len(members) for group, members in study.groups.items()} == {"udp_r-z": 1, "mt": 8}
    assert (set(study.languages), set(study.taggers)) == ({"tur", "eng", "deu", "rus"}, {"en", "de", "ru"})


@pytest.mark.parametrize(("name", "corpora"), [("ud", 10), ("rehbein2017-extended", 28)])
def test_the_other_presets_are_valid(tmp_path, name, corpora):
    assert len(list(study_of(tmp_path, name)[0].all_corpora())) == corpora


def test_init_refuses_and_writes_nothing(tmp_path):
    with pytest.raises(LingblameError, match="has no corpus he; it has, for example, he_htb"):
        study_of(tmp_path, "quickstart", only=["he"])
    (tmp_path / "dvc.yaml").write_text("mine")
    with pytest.raises(LingblameError, match=r"dvc\.yaml: is there already"):
        study_of(tmp_path, "quickstart")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("dvc.yaml", "mine")]


def test_bollmann2021_is_short_and_reads_the_same_as_yaml_1_1(tmp_path):
    study_of(tmp_path, "bollmann2021")
    text = (tmp_path / "params.yaml").read_text(encoding="utf-8")
    assert len(text.splitlines()) < 400
    assert len(re.findall("https?://", text)) == 12
    assert 'language: "no"' in text
    assert YAML(typ="safe", pure=True).load(f"%YAML 1.1\n---\n{text}") == YAML(typ="safe").load(text)


def with_sources(sources, **corpus):
    keys = {"language": "tr", "gold": "gold.conllu", "systems": {"a": "a.conllu"}} | corpus
    return study_from({"sources": sources, "corpora": {"mine": keys}}, "params.yaml").corpora["mine"]


def test_a_named_source_is_written_out_and_other_text_stays():
    sources = {
        "runs": {"url": "https://example.org/all.tgz", "member": "{system}/{name}.conllu"},
        "mine": "outputs/{name}.conllu",
        "ud": {"url": "https://example.org/{commit}/{file}", "ud_pins": True},
    }
    systems = {"mine": "mine:a:b", "b": "C:/b.conllu"}
    corpus = with_sources(sources, submissions="runs:tr", systems=systems, train=["ud:r1.3/cs/train", "x"])
    assert corpus.submissions[0].member == "{system}/tr.conllu"
    assert [file.path for (file,) in corpus.systems.values()] == ["outputs/a:b.conllu", "C:/b.conllu"]
    assert [file.name[-9:] for file in corpus.train] == [f"-{part}.conllu" for part in "clmv"] + ["x"]
    assert all(file.git_blob for file in corpus.train[:4])


@pytest.mark.parametrize(
    ("sources", "gold", "message"),
    [
        (["a"], "x", "sources: expected names"),
        ({"https": "x"}, "x", r"sources\.https: a name starts"),
        ({"runs": {"path": "x", "membre": "y"}}, "x", r"sources\.runs\.membre: unknown key"),
        ({"runs": {"member": "y"}}, "x", r"sources\.runs: give either url or path"),
        ({"ud": {"path": "{file}", "ud_pins": True}}, "ud:r2.2/xx/test", "ud:r2.2/xx/test is no pinned UD"),
        ({"ud": {"path": "{file}", "ud_pins": True}}, "ud:r2.2/ga_idt", "ud:r2.2/ga_idt is no pinned UD"),
    ],
)
def test_a_faulty_named_source_gets_a_message(sources, gold, message):
    with pytest.raises(LingblameError, match=message):
        with_sources(sources, gold=gold)
