"""What the tests ask of any report."""

import base64
import gzip
import html
import json
import os
import re
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

import lingblame
from lingblame.report import pages
from lingblame.report.reader import open_reader
from lingblame.report.tables import formatted
from lingblame.support.wording import visible

_MARKS = """
    return Object.fromEntries([...document.querySelectorAll("[data-figure]")].map(chart => [
        chart.dataset.figure,
        [...chart.querySelectorAll(".role-mark > path[aria-label]")].length,
    ]));
"""
_LEGENDS = """
    return [...document.querySelectorAll("[data-figure]")]
        .map(chart => [...chart.querySelectorAll(".role-legend-label text")].map(each => each.textContent));
"""
_LINKS = """
    return pageData().then(({figures, sections}) => [
        ...[...document.querySelectorAll("td a")].map(link => link.getAttribute("href")),
        ...sections.split('"'),
        ...Object.values(figures).flatMap(figure => figure.rows.map(row => row.href)),
    ]);
"""
_ARCS = """
    const [side, sentence] = arguments;
    return [...document.querySelectorAll(`dialog [data-sentence="${sentence}"] .arc.${side}`)]
        .map(arc => [Number(arc.dataset.word), Number(arc.dataset.head), arc.textContent]);
"""


@dataclass(frozen=True)
class Report:
    folder: Path
    results: lingblame.Results

    def html(self, page="index.html"):
        """With the sections that the browser would decompress."""
        text = (self.folder / page).read_text(encoding="utf-8")
        return text + decompressed(re.search(r'id="page-data">([^<]*)', text)[1])["sections"]

    def sections(self, page="index.html"):
        return re.findall(r'<section id="([^"]+)"', self.html(page))

    def exported(self, table):
        """With the database's names in the place of the headings."""
        (shown,) = (each for each in self.page().tables if each.name == table)
        with open_reader(self.results) as reader:
            keys = [key for column in formatted(shown, reader).columns for key in column.values]
        return pd.read_csv(self.folder / f"site/exports/{table}.csv", header=0, names=keys)

    def page(self, corpus=None, system=None):
        with open_reader(self.results) as reader:
            return pages.page_named(reader, corpus, system)

    def rows(self, query, *values):
        return self.results.sql(query, list(values)).values.tolist()

    def words(self, condition, *values):
        return set(map(tuple, self.rows(f"SELECT sentence, position FROM words WHERE {condition}", *values)))

    def words_of(self, finding):
        """The budget counts unaligned words too, and an entity once."""
        lost = "in_budget AND error_kind IS NOT NULL" if finding.kind in ("budget", "gap") else "is_error"
        lost = "loss IS NOT NULL" if self.results.corpora.is_continuous.any() else lost
        condition = f"corpus = ? AND system = ? AND {lost} AND ({finding['where']})"
        return self.words(condition, finding.corpus, finding.system)


def decompressed(text):
    return json.loads(gzip.decompress(base64.b64decode(text)))


def assert_all_findings_are_shown(report):
    """A finding that names a file has it without its folders."""
    pages = (re.sub(r"</?(?:b|bdi|small)>", "", report.html(path)) for path in report.folder.rglob("*.html"))
    shown = html.unescape("".join(pages))
    with open_reader(report.results) as reader:
        texts = [visible(reader.shareable(text)) for text in report.results.findings.text]
    assert texts
    assert [text for text in texts if text not in shown] == []


def assert_links_hold(report):
    texts = {path: report.html(path) for path in report.folder.rglob("*.html")}
    links = {
        (Path(os.path.normpath(page.parent / path)) if path else page, place)
        for page, text in texts.items()
        for link in re.findall(r'<(?:a|script|link) [^>]*(?:href|src)="(?!data:|#examples\?)([^"]+)"', text)
        for path, _, place in [html.unescape(link).partition("?")[0].partition("#")]
    }
    assert len(links) > 20
    for path, place in links:
        assert path.is_file()
        assert not place or f'id="{place}"' in texts[path], (path, place)


def assert_charts_are_drawn(browser, fewest):
    marks = browser.run(_MARKS)
    assert len(marks) >= fewest
    assert [name for name, count in marks.items() if not count] == []
    for legends in browser.run(_LEGENDS):
        assert len(legends) == len(set(legends)), legends
    assert [text for text in browser.texts(".chart text") if re.search("NaN|undefined|null", text)] == []


def assert_links_open_their_errors(browser, page):
    """Each row that counts errors opens as many, and each bar or cell opens what a row does."""
    stated = {
        href: row["errors"]
        for table in page.tables
        for row in table.rows
        for key, href in row.items()
        if key.endswith("_href") and href and row.get("errors") is not None
    }
    assert len(stated) > 5
    assert dict(zip(stated, browser.counts(list(stated)), strict=True)) == stated
    counted = {
        row["href"]: row["value"]
        for figure in page.figures
        for row in figure.rows
        if figure.name in ("labels", "confusions") and "value" in row
    }
    assert dict(zip(counted, browser.counts(list(counted)), strict=True)) == counted
    assert {*stated, *counted} <= set(browser.run(_LINKS))


def arcs(browser, side, sentence):
    return browser.run(_ARCS, side, sentence)
