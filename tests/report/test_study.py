"""The report of a study with over 200 outputs, three tasks, and five treebanks with encodings."""

import html
import json
import re
import shutil
import sys
from collections import Counter
from xml.etree import ElementTree

import altair as alt
import duckdb
import numpy as np
import pytest
from scipy import stats

import lingblame
from lingblame.report import vega
from lingblame.report.addresses import corpus_page, output_page
from lingblame.report.document import Brief, columns_in
from lingblame.report.exports import write_exports
from lingblame.report.reader import open_reader
from lingblame.report.sections.summary import featured
from lingblame.report.site import write_site
from report import printing, samples
from report.checks import (
    Report,
    arcs,
    assert_charts_are_drawn,
    assert_links_hold,
    assert_links_open_their_errors,
)
from support.workspace import run_in_process

pytestmark = pytest.mark.slow

PAPER_TABLES = {
    *("features", "importance-by-task", "pos-importance", "languages", "correlations", "round-trip"),
    *("parser-scores", "cnc-change", "label-set-changes", "encoding-scores", "dependency-lengths"),
    *("entropies", "regressions"),
}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    samples.write_study(folder, sys.executable)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        results = run_in_process(folder)
        patch.setenv("LINGBLAME_WORKERS", "2")
        write_site(results, folder / "reports", draw=True)
    return Report(folder / "reports", results)


@pytest.fixture(scope="module")
def first_page(study):
    return study.page()


def findings_of(page):
    briefs = [block for block in page.sections[0].content if isinstance(block, Brief)]
    return [finding.text for brief in briefs for finding in brief.findings]


def search(browser, table, words):
    """The cells of the rows that are left."""
    browser.run("document.getElementById(arguments[0]).open = true", f"table-{table}")
    (field,) = browser.all(f"#table-{table} input")
    field.clear()
    field.send_keys(words)
    return rows_of(browser, table)


def rows_of(browser, table):
    script = """
        return [...document.querySelectorAll(arguments[0])]
            .map(row => [...row.cells].map(cell => cell.textContent.trim()));
    """
    return browser.run(script, f"#table-{table} tbody tr")


def test_every_output_has_a_page_and_every_link_a_place(study):
    outputs = study.rows("SELECT corpus, system, count(*) OVER (PARTITION BY corpus) FROM systems")
    assert len(outputs) > 200
    assert study.rows("SELECT count(DISTINCT task) FROM corpora") == [[3]]
    assert study.rows("SELECT count(DISTINCT corpus) FROM encoding_effects") == [[5]]
    paths = {
        output_page(corpus, system) if among > 1 else corpus_page(corpus) for corpus, system, among in outputs
    }
    assert [path for path in paths if not (study.folder / path).is_file()] == []
    assert_links_hold(study)


def test_every_form_of_chart_is_valid_vega_lite_and_every_column_has_a_source(study, first_page):
    pages = [first_page, study.page("qaa"), study.page("qaa", "a")]
    forms = {
        tuple(layer["mark"]["type"] for layer in figure.chart["layer"]): figure
        for page in pages
        for figure in page.figures
    }
    assert len(forms) >= 5
    for figure in forms.values():
        alt.LayerChart.validate(vega.Printed(figure, "", "").spec)
    for table in (table for page in pages for table in page.tables):
        keys = {column.key for column in columns_in(table.columns)}
        assert keys <= {name for row in table.rows for name in row}, table.name


def test_the_first_page_has_the_figures_and_tables_of_both_papers_as_files(study, first_page):
    exports = study.folder / "site/exports"
    captions = " ".join(block.caption for block in (*first_page.figures, *first_page.tables))
    assert set(re.findall(r"Figure (\d) of Bollmann", captions)) == set("2345")
    assert set(re.findall(r"Table (\d)", captions)) == set("1234567")
    for figure in first_page.figures:
        assert len(list(ElementTree.parse(exports / f"{figure.name}.svg").iter())) > 30
        spec = json.loads((exports / f"{figure.name}.vl.json").read_bytes())
        assert len(spec["data"]["values"]) == len(figure.rows)
    # Their bytes would not repeat, and dvc.lock holds a hash of the folder.
    assert list(study.folder.rglob("*.pdf")) == []
    for table in first_page.tables:
        latex = (exports / f"{table.name}.tex").read_text(encoding="utf-8")
        lines = re.findall(r" (?:\\\\|\\tabularnewline)$", latex, re.MULTILINE)
        assert len(study.exported(table.name)) == len(table.rows)
        assert (len(lines) - latex.count(r"\toprule")) % len(table.rows) == 0 < len(lines)


def test_every_table_and_figure_goes_into_a_two_column_paper(study, tmp_path):
    write_exports(study.results, tmp_path, width="column", everything=True)
    tables = {path.stem: path.read_text(encoding="utf-8") for path in tmp_path.glob("*.tex")}
    assert {*PAPER_TABLES, "parameters", "sources"} <= set(tables)
    assert printing.faults_in_a_paper(tmp_path) == []
    assert "$-$" in tables["label-set-changes"]
    assert [name for name in PAPER_TABLES if re.search(r"[ \[]-\d", tables[name])] == []


@pytest.mark.parametrize(
    ("table", "view", "keys", "column"),
    [
        ("importance-by-task", "importance", ["task", "category"], "importance"),
        ("pos-importance", "feature_importance", ["task", "feature"], "floor"),
        ("languages", "morphology_gain", ["task", "language"], "delta_f1"),
    ],
)
def test_the_papers_tables_are_means_over_the_outputs_in_orig(study, table, view, keys, column):
    """For parts of speech, parsing and semantic roles count only the language that they share."""
    languages = " and language == 'qaa'" * (table == "pos-importance")
    means = study.results[view].query(f"encoding == 'orig'{languages}").groupby(keys)[column].mean().dropna()
    shown = study.exported(table)[column].dropna()
    np.testing.assert_allclose(np.sort(shown), np.sort(means), rtol=1e-5, atol=1e-9)


def test_the_scores_of_encodings_are_means_over_seeds(study):
    keys = ["corpus", "parser", "encoding"]
    means = study.results.scores.query("metric == 'las'").groupby(keys).value.mean()
    assert study.exported("encoding-scores").set_index(keys).las.to_dict() == pytest.approx(
        means.to_dict(), rel=1e-5
    )


def test_a_wide_table_puts_each_parser_into_its_own_columns(study):
    wide = study.exported("cnc-change").set_index(["corpus", "encoding"])
    for row in study.results.encoding_effects.itertuples():
        assert wide.loc[(row.corpus, row.encoding), f"{row.parser}:cnc_change"] == pytest.approx(
            row.cnc_change, rel=1e-5, nan_ok=True
        )
    assert wide["wide:cnc"].notna().tolist() == [True] + [False] * 5


def test_seeds_are_ranked_together(study):
    with open_reader(study.results) as reader:
        seeds = {row["system"]: row["seeds"] for row in reader.rows("standings", "qaa")}
    assert seeds == {"a": 1, "b": 1, "narrow": 1, "narrow_prep": 1, "wide": 2, "wide_prep": 2}


def test_the_first_screen_answers_one_question_and_the_page_the_other(study, first_page):
    findings = findings_of(first_page)
    assert set(findings) <= set(study.results.findings.text)
    assert len(findings) <= 3
    assert findings[0].startswith(("Keep the original trees", "In parsing, morphology"))
    page = html.unescape(re.sub(r"<[^>]*>", "", study.html()))
    for parser in ("narrow", "wide"):
        assert f"Keep the original trees for the parser “{parser}”" in page
    assert "In parsing, morphology clearly costs" in page


def test_the_first_page_has_no_chart_twice_and_no_jargon(study, first_page):
    drawn = [json.dumps(figure.rows, default=str) for figure in first_page.figures]
    assert len(set(drawn)) == len(drawn)
    shown = " ".join(re.findall(r"<(?:h3|figcaption|li)>(.*?)</", study.html(), re.DOTALL))
    assert re.findall(r"FREQ|U:POS|way back|the paper|on orig\b", shown) == []


def test_a_corpus_is_shown_by_an_output_in_its_own_encoding(study, tmp_path):
    shutil.copy(study.results.path, tmp_path)
    with duckdb.connect(tmp_path / "results.duckdb") as database:
        database.execute("UPDATE ranking SET place = 0 WHERE system = 'narrow_prep' AND corpus = 'qac'")
    with open_reader(lingblame.open_results(tmp_path)) as reader:
        assert [row["system"] for row in featured(reader, "qac")] == ["b", "a"]


def test_every_claim_has_its_uncertainty_and_importance_its_floor(study):
    """A finding without a figure only says that nothing was confirmed."""
    findings = study.results.sql("FROM findings WHERE kind <> 'warning' AND topic IS DISTINCT FROM 'floor'")
    claims = [text for text in findings.text if re.search(r"\d\.\d", text)]
    assert len(claims) > 50
    assert [text for text in claims if not re.search(r"95% CI|\b[pq] [<=≤]|SD \d|no interval", text)] == []
    on_importance = [text for text in claims if text.startswith("Knowing the")]
    assert on_importance
    assert all("for noise" in text for text in on_importance)


def test_a_mean_change_over_treebanks_is_that_of_the_view(study):
    changes = study.results.sql(
        "FROM encoding_effects WHERE parser = 'narrow' AND encoding = 'prep'"
    ).las_change
    low, high = stats.ttest_1samp(changes, 0).confidence_interval()
    (finding,) = [text for text in study.results.findings.text if "mean over 5 treebanks" in text]
    assert f"{changes.mean():+.2f} points" in finding
    assert f"95% CI {low:+.2f} to {high:+.2f}" in finding


def test_random_errors_get_no_cause(study, first_page):
    for system in range(samples.NOISY_SYSTEMS):
        assert "No cause is both large and certain" in study.html(output_page("noise", str(system)))
    (table,) = [each for each in first_page.tables if each.name == "corpora"]
    causes = {row["corpus"]: row.get("title") for row in table.rows}
    assert (causes["noise"], causes["qab"]) == (None, "morphology")


def test_what_is_missing_is_said_and_like_notes_once(study):
    (failure,) = study.results.failures.reason
    ((reason,),) = study.rows("SELECT reason FROM morphology_gain WHERE corpus = 'tiny'")
    for page in map(html.unescape, (study.html(), study.html(corpus_page("tiny")))):
        texts = (failure, reason, "has no FEATS", "has no lemmas", "Left out as unreadable: 1 submission")
        assert [text for text in texts if text not in page] == []
    ((notes,),) = study.rows("SELECT count(*) FROM notes WHERE contains(note, 'well-formed')")
    first_screen = study.html().partition("</section>")[0]
    assert notes > 50
    assert first_screen.count("well-formed") == 1


def test_a_corpus_without_outputs_shows_its_conversions(study):
    assert "No output was given" in study.html(corpus_page("unparsed"))
    assert study.sections(corpus_page("unparsed")) == ["findings", "conversions", "measures", "inputs"]


def test_no_heading_is_a_key_and_no_name_is_given_twice(study, first_page):
    assert [text for text in re.findall(r"<th [^>]*><button>(.*?)<", study.html()) if "_" in text] == []
    for page in (first_page, study.page("qaa"), study.page("mwe")):
        for blocks in (page.figures, page.tables):
            assert Counter(block.name for block in blocks).most_common(1)[0][1] == 1


@pytest.mark.parametrize(
    ("page", "figures"),
    [("index.html", 11), (corpus_page("qaa"), 6), (corpus_page("qae"), 6), (corpus_page("mwe"), 3)],
)
def test_every_chart_has_marks(browser, study, page, figures):
    browser.open(study.folder / page)
    assert_charts_are_drawn(browser, figures)


@pytest.mark.parametrize("system", ["joined", "narrow", "narrow_prep"])
def test_the_browser_counts_what_the_database_counts(browser, study, system):
    ((unaligned,),) = study.rows("SELECT unaligned FROM systems WHERE corpus = 'qab' AND system = ?", system)
    assert bool(unaligned) == (system == "joined")
    page = study.page("qab", system)
    browser.open(study.folder / page.path)
    assert_links_open_their_errors(browser, page)


def test_slices_are_drawn_against_the_words_that_could_be_right(study):
    (figure,) = [each for each in study.page("qab", "joined").figures if each.name == "slices"]
    ((rate,),) = study.rows(
        "SELECT avg(is_error::INTEGER) FROM words WHERE corpus = 'qab' AND system = 'joined' "
        "AND forced_by IS NULL"
    )
    assert [row["baseline"] for row in figure.rows] == pytest.approx([rate] * len(figure.rows))


def test_a_system_that_tokenises_otherwise_shows_its_own_words(browser, study):
    browser.open(study.folder / output_page("qab", "joined"))
    browser.click_mark("budget", label="wrong tokenisation")
    sentence = min(browser.examples()[1])[0]
    own = study.rows(
        "SELECT ordinal, head, relation, form FROM internal.output_words "
        "WHERE corpus = 'qab' AND system = 'joined' AND sentence = ? ORDER BY ordinal",
        sentence,
    )
    assert arcs(browser, "below", sentence) == [word[:3] for word in own]
    assert browser.texts(f"dialog [data-sentence='{sentence}'] .ownForm") == [own[-1][3]]


def test_a_conversion_is_shown_before_and_after(browser, study):
    browser.open(study.folder / corpus_page("qab"))
    assert browser.all("[data-trees] .arc.differs")
    browser.click(browser.all("#table-round-trip a[href^='#examples']")[0])
    sentence = min(browser.examples()[1])[0]
    query = (
        "SELECT position, head, relation FROM words "
        "WHERE corpus = 'qab' AND system = ? AND sentence = ? ORDER BY position"
    )
    before, after = (study.rows(query, each, sentence) for each in ("narrow", "narrow_prep"))
    assert before != after
    assert (arcs(browser, "above", sentence), arcs(browser, "below", sentence)) == (before, after)


def test_a_point_has_its_legend_and_leads_to_its_output(browser, study):
    browser.open(study.folder / "index.html")
    legend = browser.texts("#figure-f1-against-error-rate .role-legend-label text")
    assert {"parsing", "verbal MWEs", "calling every word wrong"} <= set(legend)
    browser.click_mark("f1-against-error-rate", label="a on mwe")
    browser.wait_until(lambda: browser.driver.current_url.endswith(corpus_page("mwe")))


def test_all_rows_are_searched_by_several_words_and_back_keeps_the_search(browser, study):
    corpus = f"crowd{samples.CROWDED_CORPORA - 1}"
    browser.open(study.folder / "index.html")
    *_, (checksum,) = study.rows("SELECT sha256 FROM sources ORDER BY corpus, role, system")
    assert checksum in search(browser, "sources", checksum[:12])[0]
    assert ["seed", "1"] in search(browser, "parameters", "seed")
    assert len(search(browser, "outputs", "turkish")) == samples.TEAMS
    (row,) = search(browser, "outputs", f"team17 {corpus}")
    browser.click(browser.all("#table-outputs td:nth-child(2) a")[0])
    browser.wait_until(lambda: browser.texts("body[data-drawn] h1 > bdi") == ["team17"])
    browser.driver.back()
    browser.wait_for("body[data-drawn] #table-outputs[open]")
    assert rows_of(browser, "outputs") == [row]


def test_a_table_sorts_by_a_click(browser, study):
    browser.open(study.folder / corpus_page("noise"))
    column = browser.texts("#table-outputs th button").index("Wrong")
    for _ in range(2):
        browser.click(browser.all("#table-outputs th")[column])
    errors = study.rows("SELECT errors FROM error_rates WHERE corpus = 'noise' ORDER BY errors DESC")
    assert [[int(row[column])] for row in rows_of(browser, "outputs")] == errors
