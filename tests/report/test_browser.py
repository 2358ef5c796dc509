"""The pages as a reader meets them. After each test, the fixture checks the console and the requests."""

import json
from xml.etree import ElementTree

import pytest

from lingblame.report.addresses import corpus_page, examples, output_page
from report.samples import HOSTILE, SCRIPT

MARKS = """
    return Object.fromEntries([...document.querySelectorAll("[data-figure]")].map(chart => [
        chart.dataset.figure,
        [...chart.querySelectorAll(".role-mark > path")].filter(mark => mark.getBBox().width > 0).length,
    ]));
"""
ARCS = """
    return [...document.querySelectorAll(`dialog .example:first-child .arc.${arguments[0]}`)]
        .map(arc => [Number(arc.dataset.word), Number(arc.dataset.head), arc.textContent]);
"""
COUNTS = """
    const counts = ({found}) => [found.words.length, found.among];
    return Promise.all(arguments[0].map(query => examples.search(query).then(counts)));
"""
FOUND = """
    const marks = [...document.querySelectorAll(".role-mark > path")].map(mark => mark.__data__.datum);
    const buttons = [...document.querySelectorAll("[data-examples]")].map(button => button.dataset);
    const queries = new Set([...marks, ...buttons].map(each => each.examples).filter(Boolean));
    const count = async query => [query, (await examples.search(query)).found.words.length];
    return Promise.all([...queries].map(count));
"""


def words_of(report, condition, *values):
    query = f"SELECT sentence, position FROM token_errors WHERE is_error AND {condition}"
    return set(report.results.sql(query, list(values)).itertuples(index=False, name=None))


@pytest.mark.parametrize(
    ("report", "page", "figures"),
    [
        ("pair", "index.html", 5),
        ("pair", output_page("gold", "a"), 5),
        ("study", "index.html", 13),
        ("study", corpus_page("qaa"), 10),
        ("study", corpus_page("mwe"), 2),
        ("study", corpus_page("unparsed"), 1),
    ],
)
def test_every_chart_has_marks(browser, request, report, page, figures):
    browser.open(request.getfixturevalue(report).folder / page)
    marks = browser.run(MARKS)
    assert len(marks) >= figures
    assert [name for name, count in marks.items() if not count] == []
    assert not any(
        word in text for text in browser.texts(".chart text") for word in ("NaN", "undefined", "null")
    )


def test_the_first_screen_says_what_to_fix_in_both_outputs(browser, pair):
    browser.open(pair.folder / "index.html")
    seen = [each.text for each in browser.all(".findings li") if each.rect["y"] + each.rect["height"] < 740]
    assert any(text.startswith("Words with Case=Gen and Number=Plur are") for text in seen)
    assert any(text.startswith("Words with Case=Dat are") for text in seen)


def test_a_finding_leads_to_all_its_words_and_their_arcs(browser, pair):
    browser.open(pair.folder / "index.html")
    browser.click(browser.all("li button[data-examples*='system=a&slice=U:Case%3DGen']")[-1])
    top = pair.results.sql("FROM slices WHERE system = 'a' AND rank = 1").iloc[0]
    caption, shown = browser.examples()
    assert caption.startswith(f"{top.errors} of {top.tokens} labelled words are wrong.")
    sentence, position = shown[0]
    words = pair.results.sql(
        "FROM token_errors WHERE system = 'a' AND sentence = ? ORDER BY position", [sentence]
    )
    assert browser.texts("dialog mark")[0] == words.form[position - 1]
    assert browser.run(ARCS, "above") == words[["position", "head", "relation"]].values.tolist()
    assert (
        browser.run(ARCS, "below")
        == words[["position", "predicted_head", "predicted_relation"]].values.tolist()
    )
    while (more := browser.all("#examples-body > button")[0]).is_displayed():
        browser.click(more)
    assert set(browser.examples()[1]) == words_of(pair, "system = 'a' AND feats = 'Case=Gen|Number=Plur'")


def test_a_confusion_cell_leads_to_its_words(browser, pair):
    browser.open(pair.folder / output_page("gold", "b"))
    cell = pair.results.sql(
        "FROM confusions WHERE system = 'b' AND relation <> predicted_relation ORDER BY tokens DESC"
    ).iloc[0]
    browser.click_mark("confusions", relation=cell.relation, predicted_relation=cell.predicted_relation)
    caption, shown = browser.examples()
    assert caption.startswith(f"{cell.tokens} of ")
    condition = "system = 'b' AND relation = ? AND predicted_relation = ?"
    assert set(shown) <= words_of(pair, condition, cell.relation, cell.predicted_relation)


@pytest.mark.parametrize("system", ["joined", "narrow_prep"])
def test_the_browser_counts_what_the_database_counts(browser, study, system):
    def rows(view):
        return study.results.sql(f"FROM {view} WHERE corpus = 'qab' AND system = ?", [system]).itertuples()

    assert any(row.unaligned for row in rows("systems")) == (system == "joined")
    expected = {examples(slice=row.slice): [row.errors, row.tokens] for row in rows("slices")}
    for row in rows("breakdowns"):
        if row.dimension in ("relation", "upos"):
            group = (
                {"relation": row.value} if row.dimension == "relation" else {"slice": f"U:POS={row.value}"}
            )
            expected[examples(**group)] = [row.errors, row.tokens]
    browser.open(study.folder / output_page("qab", system))
    assert len(expected) > 15
    assert browser.run(COUNTS, list(expected)) == list(expected.values())


def test_a_point_leads_to_its_output_and_a_bar_to_words_without_arcs(browser, study):
    browser.open(study.folder / "index.html")
    browser.click_mark("f1-against-error-rate", corpus="mwe")
    browser.wait_until(lambda: browser.texts("body[data-drawn] h1") == ["a on mwe"])
    browser.click(browser.all("#figure-slices .role-mark > path")[0])
    assert set(browser.examples()[1]) <= words_of(study, "corpus = 'mwe'")
    assert browser.all("dialog mark")
    assert not browser.all("dialog .arcs")


def test_a_conversion_is_shown_before_and_after(browser, study):
    browser.open(study.folder / corpus_page("qab"))
    assert browser.texts("[data-trees] .sides span") == ["before", "after"]
    browser.click(browser.all("#table-round-trip [data-examples]")[0])
    sentence = browser.examples()[1][0][0]
    query = (
        "SELECT position, head, relation FROM trees "
        "WHERE corpus = 'qab' AND encoding = ? AND sentence = ? ORDER BY position"
    )
    before, after = (study.results.sql(query, [each, sentence]).values.tolist() for each in ("orig", "prep"))
    assert before != after
    assert (browser.run(ARCS, "above"), browser.run(ARCS, "below")) == (before, after)


def test_every_request_for_examples_finds_some(browser, hostile):
    for page in ("index.html", output_page("gold", SCRIPT)):
        browser.open(hostile.folder / page)
        counts = browser.run(FOUND)
        assert len(counts) > 10
        assert [query for query, count in counts if not count] == []


def test_hostile_names_and_words_stay_text_and_hebrew_runs_leftwards(browser, hostile):
    browser.open(hostile.folder / "index.html")
    assert set(HOSTILE) <= set(browser.texts("#table-outputs td"))
    browser.click(browser.all("#table-outputs a[href*='script']")[0])
    browser.wait_until(lambda: browser.texts("body[data-drawn] h1") == [f"{SCRIPT} on gold"])
    assert "<b>obl</b>" in browser.texts("#figure-confusions text")
    browser.click_mark("relations", group="<b>obl</b>")
    browser.examples()
    assert set(browser.texts("dialog mark")) & set(HOSTILE)
    assert browser.run("return [window.hacked ?? null, document.images.length]") == [None, 0]
    for words in (".sentence > *", ".arcs .form"):
        first, *_, last = browser.all(f"dialog .example:first-child {words}")
        assert first.rect["x"] > last.rect["x"]


def test_an_inner_page_makes_its_exports_on_a_click(browser, pair, tmp_path):
    browser.open(pair.folder / output_page("gold", "a"))
    browser.driver.execute_cdp_cmd(
        "Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(tmp_path)}
    )
    saved = {}
    for suffix in ("svg", "vl.json", "csv", "tex"):
        browser.click(browser.all(f"[data-export='slices'][data-suffix='{suffix}']")[0])
        browser.wait_until((tmp_path / f"slices.{suffix}").exists)
        saved[suffix] = (tmp_path / f"slices.{suffix}").read_text(encoding="utf-8")
    planted = "U:Case=Gen & U:Number=Plur"
    assert planted in ElementTree.fromstring(saved["svg"]).itertext()
    assert json.loads(saved["vl.json"])["datasets"]["rows"][0]["slice"] == planted
    assert saved["csv"].splitlines()[1].startswith(planted)
    assert planted.replace("&", r"\&") in saved["tex"]
    browser.run("window.print = () => window.printed = document.querySelector('#print-only svg').textContent")
    browser.click(browser.all("[data-export='slices'][data-suffix='pdf']")[0])
    assert planted in browser.wait_until(lambda: browser.run("return window.printed"))


def test_a_table_sorts_by_a_click(browser, study):
    browser.open(study.folder / corpus_page("noise"))
    browser.click(browser.all("#table-outputs th")[4])
    browser.click(browser.all("#table-outputs th")[4])
    errors = study.results.sql("SELECT errors FROM error_rates WHERE corpus = 'noise' ORDER BY errors DESC")
    assert list(map(int, browser.texts("#table-outputs td:nth-child(5)"))) == errors.errors.tolist()
