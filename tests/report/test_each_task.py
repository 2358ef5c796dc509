"""For each task, in Chromium from a file: a finding opens the words that the database gives for it."""

import json
import re
from functools import cache

import pytest

import lingblame
from lingblame.report.addresses import examples
from lingblame.tasks.registry import TASKS
from report.checks import (
    Report,
    assert_all_findings_are_shown,
    assert_charts_are_drawn,
    assert_links_open_their_errors,
)
from support.item_logs import planted
from support.workspace import EXAMPLE_INPUTS, EXAMPLES

_UNDERLINED = """
    return [...document.querySelectorAll("dialog .example")].flatMap(example =>
        [...example.querySelector(".sentence:not(.own)").querySelectorAll(":scope > :not(.key)")]
            .map((word, index) => word.matches(`${arguments[0]}, :has(> ${arguments[0]})`) && index + 1)
            .filter(Boolean).map(position => [+example.dataset.sentence, position]));
"""


@pytest.fixture(scope="module")
def report_on(tmp_path_factory):
    @cache
    def analyse(task):
        folder = tmp_path_factory.mktemp(task)
        files = {role: EXAMPLES / name for role, name in EXAMPLE_INPUTS[task].items()}
        return Report(folder, lingblame.analyze(**files, out=folder, task=task))

    return analyse


def slow_but_for_few(tasks):
    """One task for each way to draw an example is quick."""
    return [
        each if each in ("udp", "ner", "asr") else pytest.param(each, marks=pytest.mark.slow)
        for each in tasks
    ]


def first_system(report):
    return report.rows("SELECT system FROM systems ORDER BY corpus, system")[0][0]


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
    value, low, high = map(float, re.findall(r"-?\d+\.\d+", score.replace("−", "-"))[:3])
    assert low < value < high
    (table,) = [each for each in page.tables if each.name == "findings"]
    address = browser.all("#findings li a")[0].get_dom_attribute("href")
    text = next(row["text"] for row in table.rows if row["text_href"] == address)
    finding = report.results.sql(
        "FROM findings WHERE system = ? AND text = ?", [first_system(report), text]
    ).iloc[0]
    browser.click(browser.all("#findings li a")[0])
    expected = report.words_of(finding)
    assert len(expected) > 3
    assert browser.examples() == (len(expected), expected)
    assert len(browser.all("dialog .sentence:not(.own) mark")) == len(expected)
    assert bool(browser.all("dialog .arcs")) == (task == "udp")
    if not report.results.corpora.is_continuous.item():
        assert_links_open_their_errors(browser, page)


@pytest.mark.parametrize("task", slow_but_for_few(TASKS))
def test_the_first_screen_is_short_and_every_finding_is_on_a_page(browser, report_on, task):
    report = report_on(task)
    page = open_first_output(browser, report)
    assert_all_findings_are_shown(report)
    (figure,) = page.first_screen.figures
    ((total,),) = report.rows("SELECT DISTINCT total FROM budget WHERE system = ?", first_system(report))
    assert sum(row["value"] for row in figure.rows) == pytest.approx(total, rel=0.01)
    findings = browser.texts("#findings li")
    assert 1 <= len(findings) <= 3
    assert [text for text in findings if f"{first_system(report)} loses" in text] == []
    assert browser.run("return document.querySelector('.answer').getBoundingClientRect().bottom") < 768


@pytest.mark.parametrize("task", slow_but_for_few(TASKS))
def test_what_examples_underline_is_what_is_counted(browser, report_on, task):
    report = report_on(task)
    open_first_output(browser, report)
    ((corpus, is_continuous),) = report.rows("SELECT corpus, is_continuous FROM corpora")
    lost = "loss IS NOT NULL" if is_continuous else "is_error OR error_kind IS NOT NULL"
    browser.run(
        "location.hash = arguments[0]",
        examples(corpus, system=first_system(report), at="1" if is_continuous else None),
    )
    sentences = {sentence for sentence, _ in browser.examples()[1]}
    counted = {
        word
        for word in report.words(f"system = ? AND ({lost})", first_system(report))
        if word[0] in sentences
    }
    assert counted
    assert set(map(tuple, browser.run(_UNDERLINED, "mark" if is_continuous else ".wrong"))) == counted


@pytest.mark.parametrize(("task", "kind"), [("asr", "insertion"), ("ner", "spurious")])
def test_insertions_and_spurious_entities_are_highlighted(browser, report_on, task, kind):
    report = report_on(task)
    open_first_output(browser, report)
    ((corpus, errors),) = report.rows("SELECT corpus, errors FROM losses WHERE value = ?", kind)
    browser.run("location.hash = arguments[0]", examples(corpus, system=first_system(report), kind=kind))
    assert browser.examples()[0] == errors > 0
    starts = [text for text in browser.texts("dialog .cell:has(mark) .predicted") if text.startswith("B-")]
    assert len(starts + browser.texts("dialog mark.inserted")) == errors
    assert browser.all("dialog mark.wrong") == [] or task == "ner"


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


@pytest.mark.slow
def test_a_scored_item_shows_the_text_and_target_that_its_own_system_had(browser, tmp_path):
    table, _ = planted(60, 0, is_binary=False)
    english = table.assign(label="yes", prediction="no")
    basque = english.assign(text=table["text"].str.replace("w", "h"), label="bai", prediction="ez")
    results = lingblame.analyze(None, {"en": english, "eu": basque}, tmp_path, task="items")
    browser.open(tmp_path / Report(tmp_path, results).page("items", "eu").path)
    browser.click(next(each for each in browser.all("a[href*='#examples']") if each.is_displayed()))
    browser.wait_for("dialog .example")
    text, target, answer, outcome, *_ = browser.texts("dialog .item")
    (loss,) = basque["loss"][basque["text"] == text]
    assert (target, answer, float(outcome.split()[0])) == ("bai", "ez", pytest.approx(loss, rel=0.01))


def test_entities_are_called_so_and_each_type_has_a_row(report_on):
    report = report_on("ner")
    ((entities,),) = report.rows("SELECT gold FROM scores WHERE metric = 'f1'")
    page = report.page()
    assert f" {entities:,} entities" in page.subtitle
    assert [each.name for each in page.figures if "words" in json.dumps(each.chart)] == ["confusions"]
    assert "A slice is the entities" in report.html()
    types = report.exported("scores-by-type")
    stored = report.rows("SELECT metric[4:], value FROM scores WHERE starts_with(metric, 'f1:')")
    assert len(stored) > 1
    assert dict(zip(types.type, types.f1, strict=True)) == pytest.approx(dict(stored), rel=1e-5)
    assert len(report.exported("scores")) == len(report.rows("FROM scores WHERE NOT contains(metric, ':')"))
