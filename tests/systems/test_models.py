"""Each kind of model, made by hand, through the commands, Python and a study."""

import json
import sys
from contextlib import suppress
from dataclasses import replace
from operator import ne
from pathlib import Path

import grimp
import psutil
import pytest

from lingblame import LingblameError, Runs, analyze, open_results
from lingblame.formats.conllu import parse_conllu, read_conllu
from lingblame.formats.text import read_text
from lingblame.formats.treebanks import read_treebank
from lingblame.study.params import read_study
from lingblame.study.stages import tabulate, tagger
from lingblame.study.stages.registry import run_stage
from lingblame.study.workspace import Workspace
from lingblame.support.files import hash_folder
from lingblame.systems.answers import plain_conllu
from lingblame.systems.layers import up_to
from lingblame.systems.registry import open_system
from lingblame.systems.runs import ANSWERING
from support.commands import lingblame, refusal
from support.workspace import EXAMPLES, edit, run_in_process

GOLD = EXAMPLES / "udp/gold.conllu"
NAMES = "Ann\tB-PER\nLee\tI-PER\nsaw\tO\nOslo\tB-LOC\n.\tO\n\n" * 5
TAGGER = """\
import sys
tag = open("weights.txt").read()
rows = [line.split("\\t") for line in open(sys.argv[1])]
open(sys.argv[2], "w").writelines("\\t".join([*r[:3], tag, *r[4:]] if r[1:] else r) for r in rows)
"""
COMMAND = f"command:{sys.executable} -IS tag.py {{input}} {{output}} --rate=1"


def score(*arguments):
    return json.loads(lingblame("score", *arguments, "--json").stdout)


def share_of(tag):
    return pytest.approx(100 * (read_conllu(GOLD).upos == tag).mean(), abs=0.01)


def words_of(system, gold, layer):
    return parse_conllu(system(gold, up_to(layer)).text())


@pytest.fixture(scope="module")
def gold():
    return read_treebank(read_text(GOLD))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LINGBLAME_CACHE", str(tmp_path / "cache"))
    for name, text in {"tag.py": TAGGER, "weights.txt": "NOUN", "names.txt": NAMES}.items():
        Path(name).write_text(text, encoding="utf-8")
    return tmp_path


def ruler(**entities):
    language = pytest.importorskip("spacy").blank("xx")
    language.add_pipe("sentencizer")
    patterns = [{"label": label, "pattern": text} for label, text in entities.items()]
    language.add_pipe("entity_ruler").add_patterns(patterns)
    return language


def test_spacy_from_a_folder_that_is_trained_anew(folder):
    ruler(PER="Ann Lee").to_disk("model")
    assert score("names.txt", "spacy:model", "--task", "ner", "--option", "tag_column=2")["recall"] == 50
    ruler(PER="Ann Lee", LOC="Oslo").to_disk("model")
    assert score("names.txt", "spacy:model", "--task", "ner")["f1"] == 100


def test_spacy_keeps_the_sentences_and_words_that_it_is_given(folder):
    row = "{}\t{}\t_\tX\t_\t_\t{}\tdep\t_\t_\n"
    sentence = (
        "# text = Go. Now, go\n" + row.format(1, "Go.", 0) + row.format(2, "Now,", 1) + row.format(3, "go", 1)
    )
    Path("gold.conllu").write_text(f"{sentence}\n" * 2)
    gold = read_treebank(read_text(Path("gold.conllu")))
    system = open_system(ruler(X="x"), "spacy", "upos", gold)
    found = {layer: words_of(system, gold, layer).starts.tolist() for layer in system.accepts}
    assert found == {"text": [0, 2, 7, 10], "sentences": [0, 5, 10], "words": [0, 3, 6]}
    assert system.signature == ""
    # Without `# text`, there is no raw text to start from.
    assert open_system(ruler(X="x"), "spacy", "upos", replace(gold, metadata={})).accepts == {"words"}


def test_udpipe_answers_as_its_own_pipeline_does(udpipe_model, gold):
    from ufal.udpipe import Model, Pipeline

    system, model = open_system(f"udpipe:{udpipe_model}", "toy", "udp", gold), Model.load(str(udpipe_model))
    text = "\n".join(gold.metadata["text"])
    by_hand = Pipeline(model, "tokenizer=presegmented", "", "", "conllu").process(text)
    rows = [line.split("\t")[:8] for line in by_hand.splitlines() if line[:1].isdigit()]
    assert [line.split("\t")[:8] for line in system(gold, up_to("sentences")).text().lines if line] == rows
    assert (words_of(system, gold, "words").upos != gold.upos).any()
    assert (words_of(system, gold, "tags").upos == gold.upos).all()


def test_a_tagger_is_never_given_its_own_tags(udpipe_model, gold):
    system = open_system(f"udpipe:{udpipe_model}", "toy", "upos", gold)
    with pytest.raises(LingblameError, match="cannot be given gold tags"):
        system(gold, up_to("tags"))


def test_a_command_never_gets_old_answers(folder, monkeypatch):
    """No file that it names, or that stands beside its script, changes."""
    edit(Path("tag.py"), 'open("weights.txt").read()', '__import__("os").environ["TAG"]')
    for tag in ("NOUN", "VERB"):
        monkeypatch.setenv("TAG", tag)
        assert score(GOLD, COMMAND, "--task", "upos")["upos"] == share_of(tag)


def test_the_cache_is_keyed_on_all_code_that_a_model_can_reach():
    graph = grimp.build_graph("lingblame", cache_dir=None, exclude_type_checking_imports=True)
    models = graph.find_children("lingblame.systems") - {
        "lingblame.systems.registry",
        "lingblame.systems.taggers",
    }
    reached = {each.replace(".", "/") for model in models for each in graph.find_upstream_modules(model)}
    assert [each for each in reached if not each.removeprefix("lingblame/").startswith(ANSWERING)] == []


def test_a_command_may_read_raw_text(folder):
    Path("split.py").write_text(
        "import sys\nwords = open(sys.argv[1]).read().split()\n"
        "open(sys.argv[2], 'w').writelines(w + ' ' + {'Oslo': 'B-LOC'}.get(w, 'O') + '\\n' for w in words)"
    )
    found = score("names.txt", f"command:{sys.executable} -IS split.py {{text}} {{output}}", "--task", "ner")
    assert (found["precision"], found["recall"]) == (100, 50)


def test_a_failing_command_shows_the_sentence_and_its_log(folder):
    edit(Path("tag.py"), "rows =", "assert 'Oslo' not in open(sys.argv[1]).read(), 'too cold'\nrows =")
    Path("gold.txt").write_text("a\tNOUN\n\nb\tNOUN\n\nOslo\tPROPN\n")
    message = refusal("score", "gold.txt", COMMAND, "--task", "upos")
    assert "gold.txt, line 5: system fails on sentence 3, 'Oslo'" in message
    assert message.endswith("AssertionError: too cold\n")


def test_a_command_that_hangs_is_ended_with_its_children(folder, monkeypatch):
    Path("hang.sh").write_text("sleep 60 &\necho $! > child\nwait\n")
    Path("gold.txt").write_text("a\tNOUN\n")
    monkeypatch.setenv("LINGBLAME_TIMEOUT", "2")
    message = refusal("score", "gold.txt", "command:sh hang.sh {input} {output}", "--task", "upos")
    assert "fails on sentence 1, 'a': it does not answer in time" in message
    with suppress(psutil.NoSuchProcess):
        child = psutil.Process(int(Path("child").read_text()))
        assert psutil.wait_procs([child], 2)[0] or child.status() == psutil.STATUS_ZOMBIE


def test_models_and_files_go_together_and_a_file_stays_a_file(folder):
    Path("spacy:x").write_text(plain_conllu(read_conllu(GOLD)), encoding="utf-8")
    systems = (part for each in ("spacy:x", COMMAND, f"a=b={COMMAND}") for part in ("--system", each))
    lingblame("analyze", "--gold", GOLD, "--task", "upos", *systems, "--out", "out", "--no-report")
    scores = dict(
        open_results("out").sql("SELECT system, value FROM scores WHERE metric = 'upos'").to_numpy()
    )
    assert scores == {"spacy:x": 100, "system2": share_of("NOUN"), "a=b": share_of("NOUN")}


def test_models_in_a_list_are_named_after_themselves(folder):
    def nothing(sentences):
        return [["O"] * len(words) for words in sentences]

    ruler(PER="Ann Lee").to_disk("small-1.0")
    results = analyze("names.txt", ["spacy:small-1.0", ruler(LOC="Oslo"), nothing], task="ner")
    assert set(results.systems.system) == {"small-1.0", "xx_pipeline", "nothing"}


def test_a_trained_parser_has_a_seed_for_each_run_and_learns_from_more_data(gold):
    train = read_treebank(read_text(EXAMPLES / "treebank.conllu")).select(range(60))
    first, second = (open_system("train:transition", "t", "udp", gold, train, (1, run)) for run in (1, 2))
    systems = [first, second, first.trained_on(train.select(range(10)))]
    assert len({system.signature for system in systems}) == 3
    whole, other, part = (words_of(system, gold, "words").head for system in systems)
    assert (whole != other).any()
    assert (part == gold.head).mean() < (whole == gold.head).mean() > 0.7
    assert (words_of(first, gold, "tags").feats == gold.feats).all()


def test_a_study_runs_a_command_every_time(folder):
    corpus = {"language": "fi", "task": "upos", "gold": str(GOLD), "systems": {"mine": [COMMAND]}}
    Path("params.yaml").write_text(json.dumps({"corpora": {"toy": corpus}}))

    before = tabulate.plans(read_study(Path("params.yaml")))
    scores = run_in_process(folder).sql("SELECT value FROM scores WHERE metric = 'upos'")
    assert scores.value.tolist() == [share_of("NOUN")]
    assert tabulate.plans(read_study(Path("params.yaml"))) != before


def test_a_study_notices_whether_a_model_has_changed(folder):
    corpus = {"language": "fi", "task": "ner", "gold": "names.txt", "systems": {"mine": "spacy:model"}}
    Path("params.yaml").write_text(json.dumps({"corpora": {"toy": corpus}}))

    def plan():
        return tabulate.plans(read_study(Path("params.yaml")))

    ruler(PER="Ann Lee").to_disk("model")
    before = plan()
    assert plan() == before
    ruler(LOC="Oslo").to_disk("model")
    assert plan() != before


def test_any_system_serves_as_a_tagger(folder):
    def verbs(sentences):
        return [["VERB"] * len(words) for words in sentences]

    for choice, tag in ((COMMAND, "NOUN"), (verbs, "VERB")):
        assert set(analyze(["a b", "c"], ["a b", "d"], task="asr", tagger=choice).words.upos) == {tag}


def test_a_changed_tagger_makes_its_stage_and_output_stale(folder):
    corpus = {"language": "fi", "task": "ner", "gold": "names.txt", "systems": {"mine": "names.txt"}}
    Path("params.yaml").write_text(json.dumps({"corpora": {"toy": corpus}, "taggers": {"fi": "spacy:model"}}))
    ruler(PER="Ann Lee").to_disk("model")

    def state():
        for stage in (["plan"], ["tagger", "fi"]):
            run_stage(Workspace(folder), *stage)
        return tagger.plans(read_study(Path("params.yaml"))), hash_folder(Workspace(folder).taggers)

    before = state()
    assert state() == before
    ruler(LOC="Oslo").to_disk("model")
    assert all(map(ne, state(), before))


@pytest.mark.parametrize("task", ["upos", "feats", "lemma"])
def test_a_trained_tagger(task):
    assert score(GOLD, "train:tagger", "--task", task, "--train", EXAMPLES / "treebank.conllu")[task] > 85


def test_a_system_is_not_trained_on_its_test_set():
    files = ("--train", EXAMPLES / "treebank.conllu", "--train", GOLD)
    assert "would be trained on 100% of" in refusal("score", GOLD, "train:transition", *files)


@pytest.mark.parametrize(
    ("system", "task", "message"),
    [
        ("spacy:", "udp", "must be followed by the model"),
        ("spacy:xx_absent", "udp", "spacy download xx_absent"),
        ("udpipe:absent", "udp", "absent: no such file"),
        ("udpipe:tag.py", "udp", "is not a UDPipe 1 model"),
        ("hf:any", "lemma", "serves upos, feats and ner"),
        ("train:transition", "udp", "give --train"),
        ("train:best", "udp", "choose from transition, graph"),
        ("command:run {input}", "udp", "must read {input} or {text} and write {output}"),
        ("command:./absent {input} {output}", "udp", "'./absent' cannot be run"),
        ("command:cp {input} {output}", "udp", "HEAD is missing"),
    ],
)
def test_a_model_that_cannot_serve_is_refused(folder, system, task, message):
    assert message in refusal("score", GOLD, system, "--task", task)


def test_runs_are_all_models_or_all_outputs():
    with pytest.raises(LingblameError, match="all outputs, or all models"):
        Runs(GOLD, "spacy:x")
