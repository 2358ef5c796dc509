"""For each task, in Chromium from a file: a finding opens the words that the database gives for it."""

import re
from functools import cache

import pytest

import lingblame
from lingblame.cli.summary import print_summary
from lingblame.tasks.registry import TASKS
from report.checks import Report, assert_charts_are_drawn, assert_links_open_their_errors
from support.workspace import EXAMPLES

TAGGED = {"tagged": "translation/tagged.conllu"}
TAGGING = {"gold": "tagging/gold.conllu", "systems": "tagging/system-a.conllu"}
INPUTS = {
    "udp": {"gold": "udp/gold.conllu", "systems": "udp/system-a.conllu"},
    "upos": TAGGING,
    "feats": TAGGING,
    "lemma": TAGGING,
    "ner": {"gold": "ner/gold.txt", "systems": "ner/system-a.txt", "tagged": "ner/tagged.conllu"},
    "sem": {"gold": "sem/gold.txt", "systems": "sem/system-a.txt"},
    "vmwe": {"gold": "vmwe/gold.cupt", "systems": "vmwe/system-a.cupt"},
    "asr": {"gold": "asr/reference.txt", "systems": "asr/system-a.txt", "tagged": "asr/tagged.conllu"},
    "translation": {"gold": "translation/reference.txt", "systems": "translation/system-a.txt"}
    | {"source": "translation/source.txt", **TAGGED},
    "mt": {"gold": "mt/gold.tags", "systems": "mt/system-a.txt", "source": "mt/source.txt"},
    "mqm": {"gold": "mqm/ratings.tsv", **TAGGED},
    "esa": {"gold": "esa/ratings.csv", "systems": "esa/system-a.txt", **TAGGED},
    "inflection": {"gold": "inflection/gold.tsv", "systems": "inflection/system-a.tsv"},
    "surprisal": {"gold": "surprisal/gold.conllu", "systems": "surprisal/system-a.tsv"},
    "pairs": {"gold": "pairs/gold.tsv", "systems": "pairs/system-a.tsv"},
    "items": {"gold": "items/system-a.jsonl"},
    "table": {"gold": "table/outcomes.csv"},
}


@pytest.fixture(scope="module")
def report_on(tmp_path_factory):
    @cache
    def analyse(task):
        folder = tmp_path_factory.mktemp(task)
        files = {role: EXAMPLES / name for role, name in INPUTS[task].items()}
        return Report(folder, lingblame.analyze(**files, out=folder, task=task))

    return analyse


def slow_but_for_few(tasks):
    """One task for each way to draw an example is quick."""
    return [
        each if each in ("udp", "ner", "asr") else pytest.param(each, marks=pytest.mark.slow)
        for each in tasks
    ]


def open_first_output(browser, report):
    page = report.page(*report.rows("SELECT corpus, system FROM systems ORDER BY ALL")[0])
    browser.open(report.folder / page.path)
    return page


@pytest.mark.parametrize("task", slow_but_for_few(TASKS))
def test_a_finding_opens_its_words_and_each_link_its_count(browser, report_on, task):
    report = report_on(task)
    page = open_first_output(browser, report)
    assert_charts_are_drawn(browser, 1)
    (score,) = browser.texts(".score")
    value, low, high = map(float, re.findall(r"-?\d+\.\d\d", score.replace("−", "-"))[:3])
    assert low < value < high
    text = browser.texts("#findings li:has(a)")[0].strip().removesuffix("Examples").strip()
    finding = report.results.sql("FROM findings WHERE system = ? AND text = ?", [page.title, text]).iloc[0]
    browser.click(browser.all("#findings li a")[0])
    expected = report.words_of(finding)
    assert len(expected) > 3
    assert browser.examples() == (len(expected), expected)
    assert len(browser.all("dialog .sentence mark")) == len(expected)
    assert bool(browser.all("dialog .arcs")) == (task == "udp")
    assert_links_open_their_errors(browser, page)


@pytest.mark.parametrize("task", slow_but_for_few(["vmwe", "sem", "ner"]))
def test_a_confusion_shows_gold_and_prediction(browser, report_on, task):
    report = report_on(task)
    open_first_output(browser, report)
    (gold, predicted, errors), *_ = report.rows(
        "SELECT label, predicted_label, errors FROM confusions ORDER BY errors DESC, label, predicted_label"
    )
    browser.run("document.querySelector('#table-confusions td a').click()")
    assert browser.examples()[0] == errors
    assert gold != predicted
    for side, label in {"gold": gold, "predicted": predicted}.items():
        assert all(label in text for text in browser.texts(f"dialog .cell:has(mark) .{side}"))


@pytest.mark.slow
def test_quality_estimation_says_that_wrong_means_bad_and_shows_the_source(browser, report_on):
    open_first_output(browser, report_on("mt"))
    browser.click(browser.all("#findings li a")[0])
    sentence = min(browser.examples()[1])[0]
    assert "BAD" in " ".join(browser.texts("#examples-body > p"))
    source = (EXAMPLES / "mt/source.txt").read_text(encoding="utf-8").splitlines()[sentence - 1]
    assert browser.texts(f"dialog [data-sentence='{sentence}'] .source") == [source]


def test_entities_are_called_so_and_each_type_has_a_row(report_on, capsys):
    report = report_on("ner")
    print_summary(report.results)
    heading, _, row, *_ = capsys.readouterr().out.splitlines()
    ((entities,),) = report.rows("SELECT gold FROM scores WHERE metric = 'f1'")
    assert (heading.split()[-1], row.split()[-1]) == ("entities", f"{entities:,}")
    assert "A slice is the entities" in report.html()
    types = report.exported("scores-by-type")
    stored = report.rows("SELECT metric[4:], value FROM scores WHERE starts_with(metric, 'f1:')")
    assert len(stored) > 1
    assert dict(zip(types.type, types.f1, strict=True)) == pytest.approx(dict(stored), rel=1e-5)
    assert len(report.exported("scores")) == len(report.rows("FROM scores WHERE NOT contains(metric, ':')"))
