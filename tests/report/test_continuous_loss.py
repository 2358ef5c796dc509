"""The report of a task whose loss is a time: nothing in it is wrong, and nothing a percentage."""

import html
import io
import re

import numpy as np
import pandas as pd
import pytest

import lingblame
from lingblame.cli.summary import print_summary
from lingblame.report.addresses import examples, output_page
from lingblame.report.exports import write_exports
from lingblame.tasks.registry import TASKS
from report.checks import Report, assert_charts_are_drawn
from support.simulations.continuous import by_context, by_form, drawn, gold_text, has_case

UNIT = "seconds per word"
# Intervals, false discoveries and the commonest forms keep their percentages.
OF_RIGHT_AND_WRONG = re.compile(
    r"(?<![\d.])(?!95|5\\?%|1\\?%)[\d.]+\\?%|\bwrong|\bpoints\b|\berror rate|\berrors\b", re.IGNORECASE
)


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """One reader takes three times as long over datives."""
    random, folder = np.random.default_rng(0), tmp_path_factory.mktemp("reading")
    mean = by_form(random) * by_context(random)
    times = {"slow": drawn(mean * (1 + 2 * has_case("Dat")), random), "steady": drawn(mean, random)}
    outputs = {name: io.StringIO(" ".join(map(str, each))) for name, each in times.items()}
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(TASKS, "reading", "support.reading_task")
        results = lingblame.analyze(
            io.StringIO(gold_text()), outputs, folder, task="reading", hypotheses={"long": "length(form) > 6"}
        )
    return Report(folder, results)


def slow_page(report):
    return output_page(report.results.corpora.corpus.item(), "slow")


def misfits(text):
    return [text[max(0, each.start() - 30) : each.end() + 30] for each in OF_RIGHT_AND_WRONG.finditer(text)]


def test_pages_and_the_terminal_speak_in_the_unit(report, capsys):
    """The schema's comments under each table explain a column for both kinds of loss."""
    print_summary(report.results)
    texts = [capsys.readouterr().out]
    for page in ("index.html", slow_page(report)):
        shown = re.sub(r"(?s)<(dl|script)\b.*?</\1>|<[^>]+>", " ", report.html(page))
        texts.append(html.unescape(shown))
        assert " lines · " in shown
    for text in texts:
        assert UNIT in text
        assert "0.00000" not in text
        assert misfits(text) == []
    assert report.sections(slow_page(report)) == [
        "findings",
        "budget",
        "slices",
        "breakdowns",
        "scores",
        "all-findings",
    ]


def test_exports_have_mean_losses(report, tmp_path):
    write_exports(report.results, tmp_path, system="slow", everything=True)
    ((mean,),) = report.rows("SELECT avg(loss) FROM words WHERE system = 'slow' AND \"case\" = 'Dat'")
    assert rf" {mean:.3g}\makebox" in (tmp_path / "slices.tex").read_text(encoding="utf-8")
    for path in [*tmp_path.glob("*.svg"), *tmp_path.glob("*.tex")]:
        text = re.sub(
            r"(?m)<[^>]+>|^%.*|%$|\\(includegraphics|label).*", " ", path.read_text(encoding="utf-8")
        )
        assert misfits(text) == [], path.name


def test_examples_are_the_slices_words_shaded_by_their_loss(browser, report):
    browser.open(report.folder / slow_page(report))
    assert_charts_are_drawn(browser, 3)
    browser.run("document.querySelector('#table-slices td a').click()")
    ((where, mean),) = report.rows(
        """SELECT "where", error_rate FROM slices WHERE system = 'slow' AND rank = 1"""
    )
    words = report.words(f"system = 'slow' AND {where}")
    assert browser.examples() == (len(words), words)
    assert f"words (mean: {mean:.3g} {UNIT})" in browser.texts("dialog .count")[0]
    assert misfits(browser.texts("dialog")[0]) == []
    sentence = min(words)[0]
    script = """
        return [...document.querySelectorAll(`dialog [data-sentence="${arguments[0]}"] .cell`)]
            .map(cell => [+cell.lastChild.textContent, getComputedStyle(cell.firstChild).backgroundColor]);
    """
    shown, colours = zip(*browser.run(script, sentence), strict=True)
    losses = report.rows(
        "SELECT loss FROM words WHERE system = 'slow' AND sentence = ? ORDER BY position", sentence
    )
    assert shown == pytest.approx(np.ravel(losses), rel=0.01)
    shades = [float(re.findall(r"[\d.]+", colours[place])[-1]) for place in np.argsort(shown)]
    assert shades == sorted(shades) != shades[::-1]


def test_examples_start_with_sentences_of_a_few_words(browser, tmp_path):
    sizes = [1, 7, 2, 5] * 10
    gold = "".join(
        "".join(f"{n + 1}\tw{n}\tw\tX\t_\t_\t{n}\tdep\t_\t_\n" for n in range(size)) + "\n" for size in sizes
    )
    rows = [(sentence, n + 1, n + 1.5) for sentence, size in enumerate(sizes, 1) for n in range(size)]
    bits = pd.DataFrame(rows, columns=["sentence", "position", "bits"])
    results = lingblame.analyze(io.StringIO(gold), {"lm": bits}, tmp_path, task="surprisal")
    browser.open(tmp_path / "index.html")
    browser.run("location.hash = arguments[0]", examples(results.corpora.corpus.item(), system="lm"))
    browser.examples()
    shown = browser.run(
        "return [...document.querySelectorAll('dialog .example')].map(each => +each.dataset.sentence)"
    )
    for order in (shown, results.examples().sentence):
        assert [sizes[each - 1] for each in order] == [5] * 10 + [7] * 10 + [1] * 10 + [2] * 10


def test_a_gap_opens_the_words_on_which_the_other_loses_less(browser, report):
    browser.open(report.folder / slow_page(report))
    (table,) = [each for each in report.page().tables if each.name == "differing-slices"]
    browser.run("location.hash = arguments[0]", table.rows[0]["description_href"])
    slower = report.rows(
        "SELECT sentence, position FROM words WHERE \"case\" = 'Dat' GROUP BY ALL "
        "HAVING arg_max(system, loss) = 'slow'"
    )
    assert browser.examples()[1] == set(map(tuple, slower))
