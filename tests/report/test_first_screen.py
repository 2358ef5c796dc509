"""What a reader meets first, on a page and in the terminal, where the inputs have faults."""

import io
import re

import pytest

import lingblame
from lingblame.api.naming import name_systems
from lingblame.cli.summary import print_summary
from lingblame.report.addresses import examples
from lingblame.report.document import Brief
from lingblame.report.reader import open_reader
from lingblame.store.provenance import stamp
from lingblame.support.addressing import addressed
from lingblame.support.errors import LingblameError
from report import samples
from report.checks import Report
from support.commands import lingblame as command
from support.commands import refusal
from support.workspace import EXAMPLES

GOLD = EXAMPLES / "udp/gold.conllu"


def analysed(folder, task, gold, **systems):
    outputs = {name: io.StringIO(text) for name, text in systems.items()}
    return Report(folder, lingblame.analyze(io.StringIO(gold), outputs, folder, task=task))


def brief_of(page):
    (brief,) = [block for block in page.sections[0].blocks if isinstance(block, Brief)]
    return brief


@pytest.fixture(scope="module")
def misspelt(tmp_path_factory):
    """Two outputs have a relation that gold lacks: one for its few obl, and one for its many nsubj."""
    folder, gold = tmp_path_factory.mktemp("misspelt"), samples.sentences_of("udp/gold.conllu")[:60]

    def output(old, new):
        return samples.changed(gold, lambda row: [*row[:7], new if row[7] == old else row[7], *row[8:]])

    files = {"gold": gold, "a": output("obl", "oblique"), "b": output("nsubj", "subj"), "c": gold}
    paths = {name: samples.write(folder / f"{name}.conllu", each) for name, each in files.items()}
    return Report(folder / "out", lingblame.analyze(paths.pop("gold"), paths, folder / "out"))


def test_warnings_are_ordered_by_their_points_and_marked_in_the_ranking(misspelt, capsys):
    stakes = misspelt.rows("SELECT system, points FROM notes WHERE undermines ORDER BY points DESC")
    scores = dict(misspelt.rows("SELECT system, value FROM scores WHERE metric = 'las'"))
    assert dict(stakes) == pytest.approx({name: 100 - scores[name] for name in "ab"})
    warnings = brief_of(misspelt.page()).warnings
    assert [text.partition(".")[0] for text in warnings] == [name for name, _ in stakes]
    (ranking,) = [each for each in misspelt.page().figures if each.name == "standings"]
    assert {row["label"] for row in ranking.rows} == {"a (!)", "b (!)", "c"}
    print_summary(misspelt.results)
    assert re.findall(r"warning: (\w)", capsys.readouterr().out) == [name for name, _ in stakes]


def test_an_export_names_the_systems_and_the_metric_but_no_empty_name(misspelt):
    assert misspelt.page().subject == "3 systems on 60 sentences (parsing, LAS)"
    assert misspelt.page(None, "a").subject == "a on 60 sentences (parsing, LAS)"


@pytest.mark.parametrize(
    ("task", "files", "title", "said"),
    [
        (
            "sem",
            ("gold.txt", "system-a.txt"),
            "9.3 errors per 100 words",
            ["“invented role”"],
        ),
        (
            "items",
            ("system-a.jsonl", "system-b.jsonl"),
            "Lost points",
            ["For system-b", "the right choice at C"],
        ),
    ],
)
def test_each_system_is_told_what_is_wrong_in_the_budgets_own_unit(tmp_path, task, files, title, said):
    paths = [EXAMPLES / task / name for name in files]
    gold = None if task == "items" else paths.pop(0)
    brief = brief_of(Report(tmp_path, lingblame.analyze(gold, paths, task=task)).page())
    assert brief.figure.title == f"{title}, by cause"
    assert [each for each in said if not any(each in finding.text for finding in brief.findings)] == []
    assert any(row["label"].endswith("(uncertain)") and row["faint"] for row in brief.figure.rows)


def test_a_system_without_errors_gets_no_advice(misspelt):
    brief = brief_of(misspelt.page(None, "c"))
    assert (brief.scores[0].value, brief.findings, brief.figure.rows) == ("100.00", [], [])


def test_the_stamp_follows_bytes_owners_parameters_and_version_but_not_paths(misspelt):
    with open_reader(misspelt.results) as reader:
        sources, parameters, versions = (reader.rows(each) for each in ("sources", "parameters", "versions"))
    own = stamp(sources, parameters, versions)
    assert {misspelt.page().stamp, misspelt.page(None, "a").stamp} == {own}
    assert f"has the stamp “{own}”" in misspelt.html()
    assert stamp([row | {"name": "moved"} for row in sources], parameters, versions) == own
    hashes = {row["system"]: row["sha256"] for row in sources}
    swapped = [
        row | {"sha256": hashes[{"a": "b", "b": "a"}.get(row["system"], row["system"])]} for row in sources
    ]
    others = {
        stamp(swapped, parameters, versions),
        stamp(
            sources, [row | {"value": "7"} if row["key"] == "seed" else row for row in parameters], versions
        ),
        stamp(sources, parameters, [row | {"version": "99"} for row in versions]),
    }
    assert len(others - {own}) == 3


def test_a_translation_underlines_only_what_is_counted_and_shows_an_empty_output(browser, tmp_path):
    gold, output = "Už je tady .\nTo je dům .\nMám psa .\n", "Je už tu .\n\nMám psa .\n"
    report = analysed(tmp_path, "translation", gold * 20, mt=output * 20)
    browser.open(tmp_path / "index.html")
    shown = {}
    for sentence in (1, 2):
        browser.run("location.hash = arguments[0]", examples("gold", system="mt", at=str(sentence)))
        browser.wait_for(f"dialog[open] [data-sentence='{sentence}']")
        shown[sentence] = browser.texts("dialog .wrong, dialog .inserted, dialog .own i")
    assert shown == {1: ["tady"], 2: ["To", "je", "dům", "empty"]}
    assert browser.texts("dialog .titled small") == ["Reference", "Translation"]
    assert report.words("is_error AND sentence = 1") == {(1, 3)}


def test_speech_lists_its_commonest_substitutions(browser, tmp_path):
    report = analysed(
        tmp_path, "asr", "one two three\n" * 9, asr="one too three\n" * 6 + "won two three\n" * 3
    )
    (table,) = [each for each in report.page().tables if each.name == "confusions"]
    listed = [(row["label"], row["predicted_label"], row["errors"]) for row in table.rows]
    assert listed == [("two", "too", 6), ("one", "won", 3)]
    browser.open(tmp_path / "index.html")
    assert browser.counts([row["predicted_label_href"] for row in table.rows]) == [6, 3]


def test_advice_names_flags_to_a_command_and_arguments_to_python(tmp_path):
    short = samples.write(tmp_path / "short.conllu", samples.sentences_of("udp/gold.conllu")[:5])
    with pytest.raises(LingblameError, match="ith lenient=True"):
        lingblame.analyze(GOLD, short)
    assert "ith --lenient" in refusal("analyze", "--gold", GOLD, "--system", short)
    assert "which --train adds" in command("analyze", "--gold", short, "--system", short).stderr
    notes = " ".join(lingblame.analyze(short, short).notes.note)
    assert "which train= adds" in notes
    assert "--" not in notes


@pytest.mark.parametrize(
    ("text", "python", "study"),
    [
        ("give --tagger", "give tagger=", "give the key taggers"),
        ("; --labels base drops them", "; labels='base' drops them", "; labels: base drops them"),
        ("use --option rename='A=B C=D'", "use options={'rename': 'A=B C=D'}", "use rename: 'A=B C=D'"),
        ("`parse --train x` failed",) * 3,
    ],
)
def test_only_our_own_flags_are_reworded(text, python, study):
    assert [addressed(text, user) for user in ("command", "python", "study")] == [text, python, study]


def test_a_file_that_is_named_like_gold_gives_its_folders_name():
    runs = ["runs/Stanford/ur_udtb.conllu", "runs/baseline/ur_udtb.conllu.gz", "runs/mine.conllu"]
    assert list(name_systems(runs, gold="runs/gold/ur_udtb.conllu")) == ["Stanford", "baseline", "mine"]
    assert list(name_systems(["ours.closed/TR/test.system.cupt"], gold="TR/test.cupt")) == ["ours.closed"]
    assert list(name_systems(["asr/small.tsv"], gold="asr/small.tsv")) == ["small"]
