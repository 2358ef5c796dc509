"""The report of `analyze` on a few outputs, as files and as a reader meets it."""

import html
import json
import re
import shutil
from base64 import b64decode
from urllib.parse import unquote
from xml.etree import ElementTree

import duckdb
import numpy as np
import pandas as pd
import pytest
from selenium.webdriver import Keys

import lingblame
from lingblame.cli.summary import print_summary
from lingblame.report.addresses import examples, output_page
from lingblame.report.document import Column, Table
from lingblame.report.exports import write_exports
from lingblame.report.metrics import write_plots
from lingblame.report.reader import open_reader
from lingblame.report.site import write_site
from lingblame.report.tables import formatted
from lingblame.store.schema import definitions
from report import printing, samples
from report.browser import HEIGHT, PHONE
from report.checks import (
    Report,
    arcs,
    assert_all_findings_are_shown,
    assert_charts_are_drawn,
    assert_links_hold,
    assert_links_open_their_errors,
    decompressed,
)
from report.samples import FORMULA, HOSTILE, SCRIPT
from support.workspace import EXAMPLES

HYPOTHESES = {
    "datives": "contains(feats, 'Case=Dat') -- a comment",
    "after a noun": "lag(upos) OVER (PARTITION BY system, sentence ORDER BY position) = 'NOUN'",
    "attached leftwards": "predicted_head < position",
}
FIRST_FINDING = "#findings li a"


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    """The first run of a parser developer: a fails on genitive plurals, and b on datives."""
    folder = tmp_path_factory.mktemp("pair")
    systems = {name: EXAMPLES / f"udp/system-{name}.conllu" for name in "ab"}
    return Report(folder, lingblame.analyze(EXAMPLES / "udp/gold.conllu", systems, folder, classifier=True))


@pytest.fixture(scope="module")
def hostile(tmp_path_factory):
    """Right-to-left sentences, in which words, relations and names try to be code."""
    folder = tmp_path_factory.mktemp("hostile")
    gold, systems = samples.write_hostile(folder)
    return Report(folder / "out", lingblame.analyze(gold, systems, folder / "out", hypotheses=HYPOTHESES))


@pytest.fixture(scope="module")
def exports(pair, tmp_path_factory):
    folder = tmp_path_factory.mktemp("paper") / "exports"
    write_exports(pair.results, folder, system="b", everything=True)
    return folder


def files_of(folder):
    paths = [folder / "index.html", *(folder / "site").rglob("*.*")]
    return {path.relative_to(folder): path.read_bytes() for path in paths if path.is_file()}


def test_the_bytes_repeat_and_hold_no_path_of_this_machine(pair, tmp_path):
    write_site(pair.results, tmp_path)
    written = files_of(tmp_path)
    assert written == files_of(pair.folder)
    assert str(EXAMPLES) in pair.results.sources.name[0]
    texts = {path: content.decode() for path, content in written.items()}
    for path, text in texts.items():
        if found := re.search(r'(?:id="page-data">|^Corpus.receive\("gold", ")([^<"]+)', text):
            texts[path] += str(decompressed(found[1]))
    for folder in (pair.folder, EXAMPLES):
        assert [path for path, text in texts.items() if str(folder) in text] == []


@pytest.mark.parametrize("report", ["pair", "hostile"])
def test_every_link_leads_to_a_file_and_a_place_in_it(request, report):
    assert_links_hold(request.getfixturevalue(report))


def test_sections_without_data_are_left_out(pair, hostile):
    """Only the pair was analysed with the classifier."""
    of_classifier = {"prediction"}
    plain = ["findings", "comparison", "outputs", "all-findings", "inputs", "provenance"]
    assert [name for name in pair.sections() if name not in of_classifier] == plain
    assert of_classifier <= set(pair.sections())
    assert not of_classifier & {*hostile.sections(), *hostile.sections(output_page("gold", FORMULA))}


def test_provenance_has_every_hash_parameter_and_version(pair):
    results, page = pair.results, pair.html()
    texts = [*results.sources.sha256, *results.parameters.key, *results.versions.version]
    assert [text for text in texts if text not in page] == []


def test_dvc_gets_importance_with_its_floor(pair, tmp_path):
    write_plots(pair.results, tmp_path / "plots")
    plotted = pd.read_json(tmp_path / "plots/importance.json").set_index("category").loc["udp U:Case"]
    (means,) = pair.rows("SELECT avg(importance), avg(floor) FROM importance WHERE category = 'U:Case'")
    assert [plotted.importance, plotted.floor] == pytest.approx(means, abs=1e-4)


def test_a_notebook_gets_a_chart_with_its_rows(pair):
    chart = pair.results.plot("budget", system="a")
    assert chart.to_dict(validate=True)["layer"]
    assert chart.data.value.sum() == pytest.approx(
        pair.rows("SELECT total FROM budget WHERE system = 'a'")[0][0], 0.002
    )


def test_a_table_drops_empty_columns_and_exports_all_rows(pair):
    row = {"error_rate": 0.99999, "error_rate_low": 0.5, "error_rate_high": 1.0, "reason": None}
    with open_reader(pair.results) as reader:
        table = formatted(Table("", "", "", "error_rate reason", [row] * 401), reader)
    assert table.html.splitlines() == ["<tr><td>&gt;99.9% [50.0, 100.0]"] * 401
    heading = 'Error rate,"Error rate, 95% CI low","Error rate, 95% CI high"'
    assert table.csv.splitlines() == [heading] + ["0.99999,0.5,1"] * 401


def test_a_column_means_what_the_schema_says(pair):
    table = Table(
        "",
        "",
        "",
        [Column("points", interval=True), "own"],
        pair.page(None, "a").tables[0].rows,
        source="budget",
    )
    with open_reader(pair.results) as reader:
        (column,) = formatted(table, reader).columns
    assert column.meaning == definitions()["budget"].comments["points"]
    assert list(column.values) == ["points", "low", "high"]
    assert f"<dd>{column.meaning}" in html.unescape(pair.html(output_page("gold", "a")))


def test_the_terminal_keeps_hostile_names(hostile, capsys):
    print_summary(hostile.results)
    printed = capsys.readouterr().out
    assert all(f"\n{name} " in printed for name in HOSTILE)


def test_the_terminal_says_what_the_first_screen_says(browser, pair, capsys):
    print_summary(pair.results)
    printed = " ".join(capsys.readouterr().out.split())
    (las,) = pair.rows("SELECT value, low, high FROM intervals WHERE system = 'a' AND statistic = 'las'")
    assert "{:.2f} [{:.2f}, {:.2f}]".format(*las) in printed
    browser.open(pair.folder / "index.html")
    shown = [text.strip().removesuffix("Examples").strip() for text in browser.texts("#findings li")]
    assert len(shown) == 3
    assert [text for text in [*shown, *browser.texts(".verdict")] if text not in printed] == []
    for row in pair.page().figures[0].rows:
        bounds = f" [{row['low']:.1f}, {row['high']:.1f}]" if "low" in row else ""
        assert re.search(f"{re.escape(row['label'])} .*{re.escape(row['remark'] + bounds)}", printed)


@pytest.mark.parametrize("notes", [0, 50])
def test_the_terminal_takes_at_most_40_lines_for_a_pair(pair, notes, tmp_path, capsys, monkeypatch):
    """The command adds two, for the report and the database."""
    monkeypatch.setenv("COLUMNS", "80")
    shutil.copy(pair.results.path, tmp_path)
    with duckdb.connect(tmp_path / "results.duckdb") as database:
        query = "INSERT INTO notes SELECT 'gold', 'a', repeat('x', range + 1), false, range + 1 FROM range(?)"
        database.execute(query, [notes])
    print_summary(lingblame.open_results(tmp_path))
    printed = capsys.readouterr()
    assert 15 < (printed.out + printed.err).count("\n") <= 38
    assert ("x" * 50 in printed.err.splitlines()[0]) == bool(notes)


def test_every_finding_is_on_a_page(pair, hostile):
    for report in (pair, hostile):
        assert_all_findings_are_shown(report)


def test_a_gap_opens_the_errors_that_make_it(browser, pair):
    browser.open(pair.folder / "index.html")
    for row in pair.results.sql("FROM findings WHERE other IS NOT NULL AND kind = 'comparison'").itertuples():
        (table,) = [each for each in pair.page().tables if each.name == "findings"]
        (address,) = [each["text_href"] for each in table.rows if each["text"] == row.text]
        own, others = (
            pair.words(f"system = ? AND is_error AND {row.where}", each) for each in (row.system, row.other)
        )
        assert browser.counts([address]) == [len(own - others)]
        assert not re.search(r"\d\.\d", unquote(address.partition("about=")[2]))
    assert own - others


def test_an_address_from_another_run_is_explained(browser, pair):
    browser.open(pair.folder / "index.html")
    browser.run("location.hash = arguments[0]", examples("gold", "form = 'other'", system="a"))
    browser.wait_until(lambda: "earlier run" in browser.texts("#examples-body")[0])


def test_the_first_page_saves_its_exports_and_stays(browser, pair, tmp_path):
    browser.open(pair.folder / "index.html")
    for name, suffix in [("outputs", "csv"), ("outputs", "tex")]:
        saved = browser.save(f"[data-export='{name}'][data-suffix='{suffix}']", tmp_path / f"{name}.{suffix}")
        assert saved == (pair.folder / f"site/exports/{name}.{suffix}").read_bytes()
    assert browser.driver.current_url.removesuffix("#") == (pair.folder / "index.html").as_uri()


def test_the_first_screen_has_the_scores_a_budget_and_the_planted_weakness(browser, pair):
    def in_sight(selector):
        shown = browser.all(selector)
        return [each.text for each in shown if each.rect["y"] + each.rect["height"] < HEIGHT]

    browser.open(pair.folder / "index.html")
    scores = pair.rows("SELECT value FROM scores WHERE metric = 'las' ORDER BY value DESC")
    assert in_sight(".score strong")[:2] == [f"{score:.2f}" for (score,) in scores]
    assert all(map(in_sight, (".verdict", "#figure-budget")))
    assert all(any(each in text for text in in_sight("#findings li")) for each in ("Case=Gen", "Case=Dat"))
    for system, weakness in {"a": "Case=Gen", "b": "Case=Dat"}.items():
        browser.open(pair.folder / output_page("gold", system))
        assert in_sight("#figure-budget")
        assert any(weakness in text for text in in_sight("#findings li"))
        lines = pair.rows("SELECT title, points FROM budget WHERE system = ? AND p_value <= 0.05", system)
        bars = pair.page(None, system).figures[0].rows
        assert {(row["label"], row["value"]) for row in bars if not row["faint"]} <= set(map(tuple, lines))
        assert [row["faint"] for row in bars] == ["low" not in row for row in bars]


@pytest.mark.parametrize("figure", ["confusions", "budget", "labels"])
def test_an_exported_pdf_looks_like_its_chart(browser, pair, exports, figure):
    """Chromium draws the chart from the page's own data, and poppler draws the PDF."""
    printed = printing.pixels_of(exports / f"{figure}.pdf")
    browser.open(pair.folder / output_page("gold", "b"))
    script = """
        return pageData()
            .then(data => figures.toSVG(figures.specOf(data.figures[arguments[0]], data.stamp)));
    """
    drawn = browser.pixels(browser.run(script, figure), *printed.shape[:2])
    assert printing.difference(printed, drawn) < 30 < printing.difference(np.roll(printed, 20, axis=0), drawn)


def test_a_cell_and_a_part_of_a_bar_lead_to_their_words(browser, pair):
    browser.open(pair.folder / output_page("gold", "b"))
    gold, predicted, errors = pair.rows(
        "SELECT label, predicted_label, errors FROM confusions "
        "WHERE system = 'b' AND label <> predicted_label ORDER BY errors DESC"
    )[0]
    browser.click_mark("confusions", label=gold, column=predicted)
    wrong = "system = 'b' AND is_error AND relation = ?"
    assert browser.examples() == (errors, pair.words(f"{wrong} AND predicted_relation = ?", gold, predicted))
    browser.click(browser.all("dialog form button")[0])
    browser.click_mark("labels", label=gold, group="wrong relation")
    part = pair.words(f"{wrong} AND predicted_head = head", gold)
    assert browser.examples()[1] == part < pair.words(wrong, gold)


def test_the_keyboard_reaches_the_cells_of_a_chart(browser, pair):
    browser.open(pair.folder / output_page("gold", "b"))
    browser.run("document.querySelector('#figure-confusions .downloads').lastChild.focus()")
    reached = []
    for key in (Keys.TAB, Keys.ARROW_RIGHT):
        browser.driver.switch_to.active_element.send_keys(key)
        reached.append(browser.run("return document.activeElement.__data__.datum"))
    assert reached[1]["across"] > reached[0]["across"]
    browser.driver.switch_to.active_element.send_keys(Keys.ENTER)
    assert browser.examples()[0] == reached[1]["value"]


def test_an_inner_page_makes_its_exports_on_a_click(browser, pair, exports, tmp_path):
    browser.open(pair.folder / output_page("gold", "b"))
    saved = {
        suffix: browser.save(f"[data-export='budget'][data-suffix='{suffix}']", tmp_path / f"budget.{suffix}")
        for suffix in ("svg", "vl.json", "csv", "tex")
    }
    assert "morphology" in ElementTree.fromstring(saved["svg"]).itertext()
    assert json.loads(saved["vl.json"]) == json.loads((exports / "budget.vl.json").read_bytes())
    assert saved["tex"] == (exports / "budget.tex").read_bytes()
    tables = pair.page(system="b").tables
    paths = [exports / f"{table.name}.{suffix}" for table in tables for suffix in ("csv", "tex")]
    assert browser.run("return pageData().then(data => data.exports)") == {
        path.name: path.read_text(encoding="utf-8") for path in paths
    }


def test_a_tree_is_saved_as_svg_and_printed_alone_as_pdf(browser, pair, tmp_path):
    browser.open(pair.folder / output_page("gold", "b"))
    browser.click(browser.all(FIRST_FINDING)[0])
    sentence = browser.wait_for("dialog[open] .example")[0].get_attribute("data-sentence")
    saved = browser.save("dialog .downloads button", tmp_path / f"sentence-{sentence}.svg")
    forms = {form for (form,) in pair.rows("SELECT form FROM tokens WHERE sentence = ?", int(sentence))}
    assert {*forms, pair.page().stamp} <= set(ElementTree.fromstring(saved).itertext())
    browser.run("window.print = () => {}")
    browser.click(browser.all("dialog .downloads button")[1])
    printed = browser.driver.execute_cdp_cmd("Page.printToPDF", {"preferCSSPageSize": True})
    (tmp_path / "tree.pdf").write_bytes(b64decode(printed["data"]))
    text = printing.text_of(tmp_path / "tree.pdf")
    assert forms <= set(text.split())
    assert (text.count("\f"), "Findings" in text) == (1, False)


def test_a_slice_leads_to_all_its_words_and_their_arcs(browser, pair):
    browser.open(pair.folder / output_page("gold", "a"))
    browser.run("document.querySelector('#table-slices td a').click()")
    ((errors,),) = pair.rows("SELECT errors FROM slices WHERE system = 'a' AND rank = 1")
    planted = pair.words("system = 'a' AND is_error AND feats = 'Case=Gen|Number=Plur'")
    assert browser.examples() == (errors, planted)
    sentence = min(planted)[0]
    for side, arc in {"above": "head, relation", "below": "predicted_head, predicted_relation"}.items():
        query = f"SELECT position, {arc} FROM words WHERE system = 'a' AND sentence = ? ORDER BY position"
        assert arcs(browser, side, sentence) == pair.rows(query, sentence)
    missed = pair.words("system = 'a' AND is_error AND sentence = ?", sentence)
    assert len(browser.all(f"dialog [data-sentence='{sentence}'] .arc.above.differs")) == len(missed)
    lengths = browser.run(
        "return [...document.querySelectorAll('dialog .sentence')].map(p => p.children.length)"
    )
    assert lengths == sorted(lengths) != lengths[::-1]


def test_arc_lengths_are_in_order_and_open_their_words(browser, pair):
    page = pair.page(None, "a")
    (figure,) = [each for each in page.figures if each.name == "errors-by-arc-length"]
    lengths = [int(re.match(r"\d+", row["label"])[0]) for row in figure.rows if row["label"][0].isdigit()]
    assert len(lengths) > 2
    assert lengths == sorted(lengths)
    browser.open(pair.folder / page.path)
    browser.click_mark(figure.name, label="1")
    assert browser.examples()[1] == pair.words(
        "system = 'a' AND is_error AND abs(head - position) = 1 AND head > 0"
    )


def test_examples_survive_a_reload_and_back(browser, pair):
    browser.open(pair.folder / output_page("gold", "a"), afresh=True)
    browser.click(browser.all(FIRST_FINDING)[0])
    shown = browser.examples()
    browser.driver.refresh()
    assert browser.examples() == shown
    browser.click(browser.all("dialog .number a")[0])
    browser.wait_until(lambda: len(browser.all("dialog .example")) == 1)
    browser.driver.back()
    browser.wait_until(lambda: len(browser.all("dialog .example")) > 1)
    assert browser.examples() == shown
    browser.driver.back()
    browser.wait_until(lambda: not browser.all("dialog[open]"))


def test_a_cause_without_words_of_its_own_leads_to_its_levels(browser, pair):
    browser.open(pair.folder / "index.html")
    browser.click(next(each for each in browser.all("#figure-budget .linked") if each.text == "morphology"))
    browser.wait_for("body[data-drawn] #table-budget-levels[open]")
    assert set(map(str.strip, browser.texts("#table-budget-levels td:first-child"))) == {"morphology"}
    assert re.fullmatch(r"CSV, all \d+ rows", browser.texts("#table-budget-levels [data-suffix=csv]")[0])


def test_a_bars_name_is_a_link_and_back_returns_to_the_readers_place(browser, pair):
    browser.open(pair.folder / output_page("gold", "a"))
    (name, *_) = browser.all("#figure-labels text.linked")
    browser.click(name)
    assert browser.examples()[1] == pair.words("system = 'a' AND is_error AND relation = ?", name.text)
    browser.click(browser.all("dialog form button")[0])
    place = browser.run("return scrollY")
    browser.click(browser.all("nav .brand")[0])
    browser.wait_until(lambda: browser.all("body[data-drawn] #comparison"))
    browser.driver.back()
    browser.wait_for("body[data-drawn] #figure-labels")
    assert browser.run("return scrollY") == place > HEIGHT


@pytest.mark.parametrize(("page", "figures"), [(output_page("gold", "a"), 8), ("index.html", 2)])
def test_every_chart_has_marks(browser, pair, page, figures):
    browser.open(pair.folder / page)
    assert_charts_are_drawn(browser, figures)


def test_a_phone_keeps_text_readable_and_the_page_narrow(browser, pair):
    script = """
        const scale = ({a, b}) => Math.hypot(a, b), wide = each => each.scrollWidth > each.clientWidth;
        const sizes = [...document.querySelectorAll("svg text")]
            .map(text => parseFloat(getComputedStyle(text).fontSize) * scale(text.getCTM()));
        const overflows = [...document.querySelectorAll("html, dialog")].some(wide);
        return [Math.round(Math.min(...sizes)), innerWidth, overflows];
    """
    browser.resize(PHONE)
    for page in ("index.html", output_page("gold", "b")):
        browser.open(pair.folder / page)
        browser.click(browser.all(FIRST_FINDING)[0])
        browser.wait_for("dialog[open] .arcs")
        assert browser.run(script) == [11, PHONE, False]


@pytest.mark.parametrize("name", HYPOTHESES)
def test_a_hypothesis_opens_its_words_whatever_its_expression(browser, hostile, name):
    (table,) = [each for each in hostile.page(None, FORMULA).tables if each.name == "hypotheses"]
    (address,) = [row["name_href"] for row in table.rows if row["name"] == name]
    expected = hostile.rows(
        f"SELECT sentence, position FROM (SELECT *, {HYPOTHESES[name]}\n AS holds FROM words) "
        "WHERE holds AND is_error AND system = ?",
        FORMULA,
    )
    browser.open(hostile.folder / "index.html")
    browser.run("location.hash = arguments[0]", address)
    assert browser.examples()[1] == set(map(tuple, expected))


def test_hostile_names_and_words_stay_text_and_hebrew_runs_leftwards(browser, hostile):
    browser.open(hostile.folder / "index.html")
    assert set(HOSTILE) <= {text.strip() for text in browser.texts("#table-outputs td")}
    browser.click(browser.all("#table-outputs a[href*='script']")[0])
    browser.wait_until(lambda: browser.texts("body[data-drawn] h1 > bdi") == [SCRIPT])
    assert "<b>obl</b>" in browser.texts("#figure-confusions text")
    browser.click_mark("labels", label="<b>obl</b>")
    browser.examples()
    assert set(browser.texts("dialog mark")) & set(HOSTILE)
    assert browser.run("return [window.hacked ?? null, document.images.length]") == [None, 0]
    for words in (".sentence > *", ".arcs .form"):
        first, *_, last = browser.all(f"dialog .example:first-child {words}")
        assert first.rect["x"] > last.rect["x"]
    assert_links_open_their_errors(browser, hostile.page(None, SCRIPT))
