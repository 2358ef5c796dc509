"""Exports as a two-column paper gets them."""

import csv
import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pypdf
import pytest

import lingblame
from lingblame.report import charts
from lingblame.report.document import Figure
from lingblame.report.exports import write_exports
from lingblame.report.latex import Column, figure_float, table_floats
from lingblame.report.text_tables import to_latex
from lingblame.report.vega import Printed
from report import printing, samples
from report.checks import Report
from report.samples import FORMULA, HOSTILE, SCRIPT, SHELL
from support.workspace import EXAMPLES

CENTIMETRES = {"column": 7.7, "page": 16}


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pair")
    systems = {name: EXAMPLES / f"udp/system-{name}.conllu" for name in "ab"}
    return Report(folder, lingblame.analyze(EXAMPLES / "udp/gold.conllu", systems, folder))


@pytest.fixture(scope="module", params=CENTIMETRES)
def everything(pair, request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    write_exports(pair.results, folder, system="b", width=request.param, everything=True)
    return folder


def words_in(text):
    return set(re.findall(r"[A-Za-z]{3,}", text))


def test_the_default_is_the_few_files_that_a_paper_needs(pair, tmp_path):
    names = write_exports(pair.results, tmp_path)
    assert {"causes.tex", "systems.tex", "methods.tex", "references.bib"} < set(names)
    assert len(names) <= 12
    assert printing.faults_in_a_paper(tmp_path, cites=True) == []
    printed = " ".join(printing.text_of(tmp_path / "paper.pdf").split())
    (sentences,) = pair.results.corpora.sentences
    assert f"a test set of {sentences:,} sentences" in printed
    assert re.search(r"Holm\D+1979", printed)


def test_the_table_of_causes_is_the_database_s(pair, tmp_path):
    write_exports(pair.results, tmp_path)
    table = pd.read_csv(tmp_path / "causes.csv").set_index("Cause")
    worse = pair.rows("SELECT system FROM ranking WHERE metric = 'las' AND place = 2")[0][0]
    stored = {name: pair.results.sql("FROM budget WHERE system = ?", [name]) for name in "ab"}
    stored["Gap"] = pair.results.sql("FROM budget_gaps WHERE system = ?", [worse])
    for column, lines in stored.items():
        points = dict(zip(lines.title, lines.points, strict=True)) | {"Total": lines.total.iloc[0]}
        assert table[column].dropna().to_dict() == pytest.approx(points, rel=1e-5)
        assert sorted(table[f"{column}, 95% CI low"].dropna()) == pytest.approx(
            sorted(lines.low.dropna()), rel=1e-5
        )


def test_everything_compiles_in_two_columns_with_captions_and_whole_words(everything):
    assert printing.faults_in_a_paper(everything) == []
    for path in everything.glob("*.csv"):
        latex = path.with_suffix(".tex").read_text(encoding="utf-8")
        assert re.search(r"\\caption\{.*: b on \d+ sentences .*LAS", latex), path.name
        assert "longtable" not in latex
        assert not re.search(r"\w\\allowbreak", latex), path.name
        assert words_in(path.read_text(encoding="utf-8").splitlines()[0]) - {"low", "high"} <= words_in(latex)


def test_figures_fit_name_their_subject_and_keep_the_stamp_out_of_sight(pair, everything):
    page = pair.page(system="b")
    assert len(page.figures) > 3
    for figure in page.figures:
        drawing = ElementTree.parse(everything / f"{figure.name}.svg").getroot()
        latex = (everything / f"{figure.name}-figure.tex").read_text(encoding="utf-8")
        centimetres = float(re.search(r"width=([\d.]+)cm", latex)[1])
        assert float(drawing.get("width").removesuffix("pt")) * 2.54 / 72 == pytest.approx(
            centimetres, rel=0.01
        )
        if figure.chart["usermeta"]["form"] == "rows":
            assert centimetres <= CENTIMETRES[everything.name.rstrip("0123456789")]
        sizes = [float(node.get("font-size")[:-2]) for node in drawing.iter() if node.get("font-size")]
        assert min(sizes) * charts.POINTS_PER_PIXEL >= 8.1
        identifiers = [node.get("id") for node in drawing.iter() if node.get("id")]
        assert len(identifiers) == len(set(identifiers))
        assert drawing.findtext("{*}metadata") == page.stamp

        pdf = everything / f"{figure.name}.pdf"
        printed = printing.text_of(pdf)
        assert pypdf.PdfReader(pdf).metadata.creator == page.stamp
        assert "lingblame" not in printed
        assert words_in(" ".join([page.subject, *(row["label"] for row in figure.rows)])) <= words_in(printed)


def test_the_pdf_of_the_confusions_keeps_its_colour_bar(everything):
    """Only the bar has a row of pixels in which many shades of blue follow each other."""
    pixels = printing.pixels_of(everything / "confusions.pdf").astype(int)
    darkens = np.diff(pixels[..., 0], axis=1) < 0
    is_blue = (pixels[..., 2] - pixels[..., 0] > 10)[:, 1:]
    assert (darkens & is_blue).sum(axis=1).max() > 80


@pytest.mark.parametrize(("rows", "shown"), [(55, 55), (80, 55)])
def test_a_figure_of_many_rows_fits_the_page_and_says_what_it_leaves_out(rows, shown, tmp_path):
    bars = [{"label": f"Language {chr(256 + row)}x", "value": row} for row in range(rows)]
    printed = Printed(
        Figure("tall", "Tall", "", charts.bars("Points", ""), bars), "A study", "stamp", "column"
    )
    (tmp_path / "tall.pdf").write_bytes(printed.pdf)
    (tmp_path / "tall.tex").write_text(figure_float("tall", "tall", printed.caption, printed.width))
    assert printing.faults_in_a_paper(tmp_path) == []
    assert printing.text_of(tmp_path / "tall.pdf").count("Language") == shown
    assert (f"first {shown} of {rows}" in printed.caption) == (shown < rows)


def test_two_folders_of_exports_go_into_one_paper(pair, tmp_path):
    for system in "ab":
        write_exports(pair.results, tmp_path / system, system=system, width="column")
    (tmp_path / "both.tex").write_text(r"\input{a/budget-figure}\input{b/budget-figure}\ref{fig:b:budget}")
    assert printing.faults_in_a_paper(tmp_path) == []
    printed = " ".join(printing.text_of(tmp_path / "paper.pdf").split())
    assert [printed.count(pair.page(system=each).subject[:8]) for each in "ab"] == [2, 2]


def test_the_table_of_systems_has_the_test_of_their_difference(pair, tmp_path):
    write_exports(pair.results, tmp_path)
    second = pd.read_csv(tmp_path / "systems.csv").iloc[1]
    query = "SELECT difference, p_adjusted FROM comparisons WHERE metric = 'las' AND system = ?"
    assert [second.Difference, second.p] == pytest.approx(*pair.rows(query, second.System), rel=1e-5)


def test_hostile_names_stay_text(tmp_path):
    gold, systems = samples.write_hostile(tmp_path)
    folder = tmp_path / "exports"
    write_exports(lingblame.analyze(gold, systems), folder, width="column", everything=True)
    with (folder / "systems.csv").open(encoding="utf-8", newline="") as file:
        assert {row["System"] for row in csv.DictReader(file)} == {SCRIPT, f"'{FORMULA}", SHELL}
    for path in folder.glob("*.svg"):
        assert not any(node.tag.endswith(("script", "img")) for node in ElementTree.parse(path).iter())
    assert r"\textbackslash{}input\{y\}" in (folder / "systems.tex").read_text(encoding="utf-8")
    assert printing.faults_in_a_paper(folder) == []


@pytest.mark.parametrize("width", CENTIMETRES)
def test_awkward_tables_fit(width, tmp_path):
    tables = {
        "hostile": [
            Column(each, [each, "[a]", "* ~ ^ # | --", "שלום Ελλάδα ğ ő"], False) for each in HOSTILE
        ],
        "many-columns": [Column(f"column {n}", ["−1000.5 [−1001.0, 0.5]"] * 2, True) for n in range(30)],
        "long-words": [Column("file", ["W" * 200] * 60, False), Column("hash", ["0af" * 40] * 60, False)],
        "many-rows": [Column("n", [str(row) for row in range(3000)], True)],
        "no-rows": [Column("a", [], False)],
    }
    for name, table in tables.items():
        (tmp_path / f"{name}.tex").write_text(table_floats(table, name, SHELL, width), encoding="utf-8")
    assert printing.faults_in_a_paper(tmp_path) == []


def test_a_query_s_heading_breaks_only_between_words():
    assert to_latex(["Adjusted p", *["Precision"] * 9], [[1] * 10]).count("Precision") == 9
    assert r"Adjusted\\p" in to_latex(["Adjusted p"] * 10, [[1] * 10])
    assert "$-$1000.5" in to_latex(["a"], [[-1000.5]])


def test_the_check_sees_what_is_too_wide_or_too_tall(tmp_path):
    (tmp_path / "wide.tex").write_text(r"\begin{table}\rule{225pt}{1pt}\end{table}")
    (tmp_path / "tall.tex").write_text(r"\begin{figure}\rule{1pt}{720pt}\end{figure}")
    faults = " ".join(printing.faults_in_a_paper(tmp_path))
    assert "Overfull" in faults
    assert "Float too large" in faults
