"""The report's files, without a browser."""

import csv
import html
import inspect
import json
import pkgutil
import re
from importlib import import_module
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
import vl_convert
from lingblame.report.sections.prediction import letter_values

from lingblame.report import charts, pages
from lingblame.report.addresses import corpus_page, output_page, slug
from lingblame.report.document import Figure, Table
from lingblame.report.metrics import write_plots
from lingblame.report.reader import open_reader
from lingblame.report.site import write_site
from lingblame.report.tables import lay_out
from lingblame.report.vega import to_pdf
from report.samples import FORMULA, SCRIPT, SHELL


def files_of(folder):
    paths = [folder / "index.html", *(folder / "site").rglob("*.*")]
    return {path.relative_to(folder): path.read_bytes() for path in paths if path.is_file()}


def exported(report, name):
    return pd.read_csv(report.folder / f"site/exports/{name}.csv")


def sections_of(page):
    return re.findall(r'<section id="([^"]+)"', page)


def test_the_bytes_repeat_and_hold_no_path_of_this_run(pair, tmp_path):
    write_site(pair.results, tmp_path)
    assert files_of(tmp_path) == files_of(pair.folder)
    assert not any(str(pair.folder).encode() in content for content in files_of(tmp_path).values())


def test_a_pdf_with_several_fonts_repeats_and_its_references_hold():
    styles = ["", 'font-weight="bold"', 'font-style="italic"', 'font-family="monospace"']
    texts = "".join(f'<text y="20" opacity="0.{n + 1}" {style}>word</text>' for n, style in enumerate(styles))
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" width="99" height="30" font-family="Arial">{texts}</svg>'
    (pdf,) = {to_pdf(svg) for _ in range(8)}
    table = pdf[int(pdf.split()[-2]) :]
    assert table.startswith(b"xref")
    starts = re.findall(rb"(\d{10}) 00000 n", table)
    assert len(starts) == vl_convert.svg_to_pdf(svg).count(b"endobj")
    assert all(pdf[int(start) :].startswith(b"%d 0 obj" % number) for number, start in enumerate(starts, 1))


@pytest.mark.parametrize("report", ["pair", "hostile", "study"])
def test_every_link_leads_to_a_file_and_a_place_in_it(request, report):
    folder = request.getfixturevalue(report).folder
    texts = {path: path.read_text(encoding="utf-8") for path in folder.rglob("*.html")}
    links = {
        link
        for text in texts.values()
        for link in re.findall(r'<(?:a|script) [^>]*(?:href|src)="([^"]+)"', text)
    }
    assert len(links) > 30
    for path, _, place in (html.unescape(link).partition("#") for link in links):
        assert (folder / path).is_file()
        assert not place or f'id="{place}"' in texts[folder / path], (path, place)


def test_every_chart_takes_a_frame_and_is_valid_vega_lite(study):
    with open_reader(study.results) as reader:
        made = [
            pages.study_page(reader),
            pages.corpus_page(reader, "qaa"),
            pages.output_page(reader, reader.output("qaa", "a")),
        ]
    blocks = [block for page in made for section in page.sections for block in section.content]
    figures = {block.chart: block for block in blocks if isinstance(block, Figure)}
    modules = [
        import_module(f"{charts.__name__}.{each.name}")
        for each in pkgutil.iter_modules(charts.__path__)
        if each.name != "theme"
    ]
    assert set(figures) == {
        function
        for module in modules
        for name, function in inspect.getmembers(module, inspect.isfunction)
        if function.__module__ == module.__name__ and not name.startswith("_")
    }
    for chart, figure in figures.items():
        (rows,) = (
            chart(pd.DataFrame(figure.rows), **figure.options).to_dict(validate=True)["datasets"].values()
        )
        assert len(rows) == len(figure.rows)
    for table in (block for block in blocks if isinstance(block, Table)):
        assert set(table.columns.split()) <= {name for row in table.rows for name in row}, table.name


def test_the_first_page_has_the_figures_and_tables_of_both_papers_as_files(study):
    page, exports = study.html(), study.folder / "site/exports"
    titles = " ".join(re.findall(r"<h3>(.*?)</h3>", page))
    assert set(re.findall(r"Figure (\d)", titles)) == set("12345")
    assert set(re.findall(r"(?:Tables?|and) (\d)\b", titles)) == set("1234567")
    for name in re.findall(r'id="figure-([^"]+)"', page):
        assert len(list(ElementTree.parse(exports / f"{name}.svg").iter())) > 30
        assert (exports / f"{name}.pdf").read_bytes().startswith(b"%PDF")
        assert json.loads((exports / f"{name}.vl.json").read_bytes())["datasets"]["rows"]
    for name in re.findall(r'id="table-([^"]+)"', page):
        lines = (exports / f"{name}.tex").read_text(encoding="utf-8").splitlines()
        assert sum(line.endswith(r"\\") for line in lines) == 1 + len(exported(study, name))


@pytest.mark.parametrize(
    ("table", "view", "columns"),
    [
        ("importance-by-task", "importance_by_task", ["importance", "outputs", "languages"]),
        ("pos-importance", "pos_importance_by_task", ["importance", "outputs", "languages"]),
        ("languages", "language_summary", ["outputs", "mfe", "f1_full", "delta_f1", "median_delta_f1"]),
        ("encoding-scores", "encoding_scores", ["las", "las_no_punct", "cnc", "function"]),
    ],
)
def test_the_papers_tables_have_the_values_of_their_views(study, table, view, columns):
    ours, theirs = (
        np.sort(frame[columns].astype(float), axis=0)
        for frame in (exported(study, table), study.results[view])
    )
    np.testing.assert_allclose(ours, theirs, rtol=1e-6, atol=1e-9)


def test_a_wide_table_puts_each_parser_into_its_own_columns(study):
    wide = exported(study, "cnc-change").set_index("corpus")
    for row in study.results.encoding_gain.itertuples():
        assert wide.loc[row.corpus, f"{row.parser}:cnc_change"] == pytest.approx(row.cnc_change)
    assert wide["wide:cnc"].notna().tolist() == [True, False, False, False, False]


def test_seeds_are_ranked_together(study):
    with open_reader(study.results) as reader:
        seeds = {row["system"]: row["seeds"] for row in reader.rows("standings", "qaa")}
    assert seeds == {"a": 1, "b": 1, "narrow": 1, "narrow_prep": 1, "wide": 2, "wide_prep": 2}


def test_sections_without_data_are_left_out(pair, study):
    assert sections_of(pair.html()) == [
        "findings",
        "comparison",
        "outputs",
        "prediction",
        "inputs",
        "provenance",
    ]
    assert sections_of(study.html(corpus_page("mwe"))) == [
        "findings",
        "slices",
        "prediction",
        "scores",
        "inputs",
    ]


def test_a_corpus_without_outputs_shows_its_conversions(study):
    assert "No output was given" in study.html(corpus_page("unparsed"))
    assert sections_of(study.html(corpus_page("unparsed"))) == [
        "findings",
        "conversions",
        "measures",
        "inputs",
    ]


def test_dvc_gets_importance_with_its_floor(pair, tmp_path):
    write_plots(pair.results, tmp_path / "plots")
    plotted = pd.read_json(tmp_path / "plots/importance.json").set_index("category").loc["udp U:Case"]
    means = pair.results.sql("SELECT avg(importance), avg(floor) FROM importance WHERE category = 'U:Case'")
    assert [plotted.importance, plotted.floor] == pytest.approx(means.values[0], abs=1e-4)


def test_what_is_missing_is_said(study):
    (failure,) = study.results.failures.reason
    (reason,) = study.results.sql("SELECT reason FROM morphology_gain WHERE corpus = 'tiny'").reason
    for page in (study.html(), study.html(corpus_page("tiny"))):
        for text in (
            failure,
            reason,
            "has no FEATS",
            "has no lemmas",
            "Left out as unreadable: 1 submission",
        ):
            assert text in html.unescape(page)
    assert "Nothing is significant" in study.html(output_page("noise", "0"))


def test_provenance_has_every_hash_parameter_and_version(pair):
    results = pair.results
    for text in [*results.sources.sha256, *results.parameters.key, *results.versions.version]:
        assert text in pair.html()


def test_hostile_names_stay_text_in_the_exports(hostile):
    exports = hostile.folder / "site/exports"
    with (exports / "outputs.csv").open(encoding="utf-8", newline="") as file:
        assert {row["system"] for row in csv.DictReader(file)} == {SCRIPT, f"'{FORMULA}", SHELL}
    latex = (exports / "outputs.tex").read_text(encoding="utf-8")
    assert r"50\%\_\$(x) \textbackslash{}input\{y\} \& " in latex
    assert r"\textless{}/script\textgreater{}" in latex
    drawing = ElementTree.parse(exports / "standings.svg").getroot()
    assert {FORMULA, SHELL} <= set(drawing.itertext())
    assert not any(node.tag.endswith(("script", "img")) for node in drawing.iter())


def test_names_that_differ_get_files_that_differ():
    names = ["a", "A", "a/b", "a b", "a-b", "../a", "..", "א", "ב", "x" * 300, "x" * 301]
    assert len({slug(name).lower() for name in names}) == len(names)
    assert all(re.fullmatch(r"[a-z0-9][a-z0-9_.-]{0,39}", slug(name)) for name in names)


def test_a_table_drops_empty_columns_and_exports_all_rows():
    row = {"error_rate": 0.99999, "error_rate_low": 0.5, "error_rate_high": 1.0, "reason": None}
    layout = lay_out(Table("", "", "", "error_rate reason", [row] * 401))
    assert [cell.plain for cell in layout.cells[0]] == [">99.9% [50.0, 100.0]"]
    assert (
        layout.csv.splitlines() == ["error_rate,error_rate_low,error_rate_high"] + ["0.99999,0.5,1.0"] * 401
    )


def test_letter_values_halve_the_tails():
    shapes = list(letter_values(range(65)))
    boxes = [(each["lower"], each["median"], each["upper"]) for each in shapes if each["f1"] is None]
    assert boxes == [(16, 32, 48), (8, 32, 56), (4, 32, 60)]
    assert [each["f1"] for each in shapes[3:]] == [0, 1, 2, 3, 61, 62, 63, 64]
    assert [each["f1"] for each in letter_values([0.1, 0.2])] == [0.1, 0.2]
