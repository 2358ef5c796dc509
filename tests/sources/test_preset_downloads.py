"""Every preset against a loopback server that has the real addresses' layouts, and example files in them."""

import hashlib
import json
import re
import time
from functools import cache

import pytest
from ruamel.yaml import YAML

from lingblame.formats.text import read_bytes
from lingblame.sources.fetch import Fetcher
from lingblame.study.initialise import initialise
from lingblame.study.named_sources import without_named_sources
from lingblame.study.params import read_study
from lingblame.study.presets import load_preset
from lingblame.study.stages.plan import all_plans
from lingblame.study.stages.registry import run_stage
from lingblame.study.workspace import Workspace
from lingblame.support.errors import LingblameError
from support.file_server import WEB_PAGE, Hosts, serving
from support.mirror import mirror_path
from support.workspace import EXAMPLES, edit, run_in_process

GROUPS = load_preset("bollmann2021").document["corpora"]
TREEBANKS = [name for group in GROUPS if group.startswith("udp") for name in GROUPS[group]["members"]]
OLD_LINDAT, LINDAT = "repository/xmlui/bitstream/", "repository/server/api/core/bitstreams/"


@cache
def example(name):
    return b"\x12morphodita_parsito" if name == "model.udpipe" else (EXAMPLES / name).read_bytes()


@pytest.fixture
def hosts(tmp_path, monkeypatch):
    """Ask for the mirror before this fixture's `init`, which runs without it."""
    hosts = Hosts(example, TREEBANKS)

    def init(name, only=(), keep_checksums=False):
        """The preset's workspace, in which every address leads to the server."""
        monkeypatch.delenv("LINGBLAME_MIRROR", raising=False)
        initialise(tmp_path / "study", name, only, mirror_only=False)
        monkeypatch.chdir(tmp_path / "study")
        workspace = Workspace(tmp_path / "study")
        text = re.sub("https?://", f"{address}/", workspace.params.read_text(encoding="utf-8"))
        if not keep_checksums:
            text = json.dumps(without_named_sources(YAML(typ="safe").load(text)))
            text = re.sub(r'("sha256"|"git_blob"): "\w+"', r"\1: null", text)
        workspace.params.write_text(text, encoding="utf-8")
        return workspace

    monkeypatch.setenv("LINGBLAME_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(time, "sleep", lambda seconds: None)
    with serving(hosts) as address:
        hosts.init = init
        yield hosts


def pull(workspace):
    """Fetch all that the study names. Return the systems of each corpus."""
    study, fetcher = read_study(workspace.params), Fetcher(workspace.checksums)
    for stage in [("plan",), *(stage for stage in all_plans(study) if stage[0] == "pull")]:
        run_stage(workspace, *stage)
    models = [tagger.model for tagger in study.taggers.values()]
    for source in models + [file for entry in study.languages.values() for _, role in entry for file in role]:
        fetcher.one(source)
    return {
        name: [file.system for pattern in corpus.submissions for file in fetcher.all(pattern)]
        for name, corpus in study.all_corpora()
    }


def test_bollmann2021_finds_every_file_and_asks_for_each_once(hosts):
    systems = pull(hosts.init("bollmann2021"))
    assert len(systems) == 82 + 7 + 9 + 8
    assert [systems[name] for name in ("tr_imst", "br_keb", "sem_ja", "vmwe_pt")] == [
        ["A-18", "B-18"],
        ["A-18"],
        ["07-Joint-closed", "07-SRLonly-open"],
        ["A.closed"],
    ]
    assert len(set(hosts.requests)) == len(hosts.requests)
    for part in ("UDLexicons", "/uig/main/", "Old_French-PROFITEROLE", "/9b47f946", "russian-syntagrus"):
        assert any(part in path for path in hosts.requests)


@pytest.mark.parametrize("name", ["rehbein2017", "rehbein2017-extended", "ud"])
def test_the_presets_on_ud_find_every_file(hosts, name):
    workspace = hosts.init(name)
    pull(workspace)
    assert len(hosts.requests) == workspace.params.read_text(encoding="utf-8").count('"url":') > 20


def test_sud_finds_each_document_in_the_repositorys_archive(hosts):
    workspace = hosts.init("sud")
    pull(workspace)
    for _, corpus in read_study(workspace.params).all_corpora():
        (source,) = corpus.own_encodings["sud"].files
        assert [file.name[-8:] for file in Fetcher(workspace.checksums).all(source)] == [
            "0.conllu",
            "1.conllu",
        ]


def test_the_quickstart_downloads_nothing(hosts):
    assert "://" not in hosts.init("quickstart", keep_checksums=True).params.read_text(encoding="utf-8")


def test_a_stored_study_with_the_old_addresses_still_runs(hosts):
    workspace = hosts.init("bollmann2021", ["ug_udt", "vmwe_el"])
    text = workspace.params.read_text().replace(LINDAT, OLD_LINDAT).replace('"format": 2', '"format": 1')
    workspace.params.write_text(re.sub("9b47f946[0-9a-f]+", "master", text))
    assert pull(workspace) == {"ug_udt": ["A-18", "B-18"], "vmwe_el": ["A.closed"]}
    assert not any("xmlui" in path for path in hosts.requests)


@pytest.mark.parametrize(
    ("corpus", "part", "reply", "message"),
    [
        ("br_keb", "conll2018-test-runs.tgz", WEB_PAGE, "a web page"),
        ("br_keb", "conll2018-test-runs.tgz", b'{"status": 401, "message": "Sign in"}', "an error message"),
        ("br_keb", "conll2018-test-runs.tgz", b"Come back later", "no readable zip or tar archive"),
        ("br_keb", "bre/master/bre", b"404: Not Found", "no file with tab-separated columns"),
        ("br_keb", "br_keb-ud-test.conllu", b"version https://git-lfs.github.com/spec/v1\n", "LFS pointer"),
        ("sem_ja", "japanese-gsd-ud-2.4-190531.udpipe", b"Moved", "no UDPipe model"),
        ("sem_ja", "eval-data.zip", b"\xef\xbb\xbf\n<!-- maintenance --><p>Sorry", "a web page"),
    ],
    ids=lambda value: str(value)[:14],
)
def test_another_kind_of_file_is_refused_with_its_address_and_not_kept(
    hosts, tmp_path, corpus, part, reply, message
):
    workspace = hosts.init("bollmann2021", [corpus, "ja_gsd"])
    hosts.replaced[part] = reply
    with pytest.raises(LingblameError, match=f"^http://127.0.0.1.*{re.escape(part)}: .*{message}"):
        pull(workspace)
    assert reply not in [path.read_bytes() for path in (tmp_path / "cache" / "downloads").iterdir()]
    hosts.replaced.clear()
    pull(workspace)
    assert hashlib.sha256(reply).hexdigest() not in workspace.checksums.read_text()


def serve_real_ud(hosts):
    folder = mirror_path("ud")
    rows = (line.split("\t") for line in (folder / "MANIFEST.tsv").read_text().splitlines())
    files = {
        (commit, file): f"{release}/{repository}/{file}" for release, repository, file, commit, *_ in rows
    }

    def ud(repository, commit, file):
        return read_bytes(next(folder.glob(files[commit, file] + "*")), file)

    hosts.ud = ud


def test_the_pinned_checksums_accept_the_real_files_and_no_other(hosts):
    serve_real_ud(hosts)
    workspace = hosts.init("bollmann2021", ["ga_idt"], keep_checksums=True)
    hosts.replaced["ga_idt-ud-train"] = example("treebank.conllu")
    with pytest.raises(LingblameError, match=r"ga_idt-ud-train\.conllu: wrong checksum"):
        pull(workspace)
    hosts.replaced.clear()
    assert pull(workspace) == {"ga_idt": ["A-18", "B-18"]}


def run_briefly(workspace):
    """The study with little training. The neural parser is an extra, and downloads nothing."""
    study = json.loads(workspace.params.read_text(encoding="utf-8"))
    parsers = {name: {"epochs": 1} for name in study.get("parsers", ()) if name != "head-selection"}
    brief = {
        "parsers": parsers,
        "classifier": {"trees": 2},
        "diagnosis": {"permutations": 1, "resamples": 200},
    }
    workspace.params.write_text(json.dumps(study | brief), encoding="utf-8")
    return run_in_process(workspace.root)


@pytest.mark.slow
def test_bollmann2021_runs_to_its_database_in_all_four_tasks(hosts, tmp_path):
    pytest.importorskip("ufal.udpipe")
    from lingblame.formats.conllu import read_conllu
    from lingblame.systems.udpipe import train_tagger

    model = train_tagger(read_conllu(EXAMPLES / "treebank.conllu"), None, "iterations=1")
    hosts.read = lambda name: model if name == "model.udpipe" else example(name)
    only = ["br_keb", "sem_en", "vmwe_el", "mt_en-de_dev_src", "mt_en-de_dev_trg"]
    results = run_briefly(hosts.init("bollmann2021", only))
    assert results.error_rates.task.value_counts().to_dict() == {"udp": 1, "sem": 2, "vmwe": 1, "mt": 2}
    sources = results.corpora.set_index("corpus").lexical_source
    assert sources[["br_keb", "vmwe_el"]].tolist() == ["UniMorph", "UDLexicons"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "corpus"), [("rehbein2017", "cs"), ("rehbein2017-extended", "ga_idt"), ("ud", "lt_hse")]
)
def test_the_presets_on_ud_run_to_their_database(hosts, name, corpus):
    """The example treebank is in UD 2."""
    workspace = hosts.init(name, [corpus])
    if name == "rehbein2017":
        edit(workspace.params, '"ud1"', '"ud2"')
    assert set(run_briefly(workspace).encoding_effects.parser) == {"transition", "graph"}


@pytest.mark.slow
def test_sud_runs_to_its_database(hosts):
    results = run_briefly(hosts.init("sud", ["bej_autogramm"]))
    assert set(results.systems.encoding) == {"orig", "sud"}
