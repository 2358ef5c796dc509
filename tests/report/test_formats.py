"""The parts of the report that need no analysis."""

import json
import lzma
import re
import zlib

import numpy as np
import pytest
import vl_convert

from lingblame.papers.bollmann2021.report.languages import letter_values
from lingblame.report.addresses import slug
from lingblame.report.columnar import Pool
from lingblame.report.export import to_latex
from lingblame.report.latex import TEXT_WIDTH
from lingblame.report.notes import folded
from lingblame.report.packing import as_text, packed
from lingblame.report.pdf import in_fixed_order
from lingblame.report.reader import conjuncts
from lingblame.report.site import write_exports
from lingblame.store.database import Database
from lingblame.support.errors import LingblameError
from lingblame.support.wording import first_sentence
from report.checks import bytes_of, columns_of
from report.printing import widths_in_latex
from report.samples import HOSTILE
from support.workspace import ROOT


def test_a_pdf_with_several_fonts_repeats_and_its_references_hold():
    styles = ["", 'font-weight="bold"', 'font-style="italic"', 'font-family="monospace"']
    texts = "".join(f'<text y="20" opacity="0.{n + 1}" {style}>word</text>' for n, style in enumerate(styles))
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" width="99" height="30" font-family="Arial">{texts}</svg>'
    (pdf,) = {in_fixed_order(vl_convert.svg_to_pdf(svg)) for _ in range(8)}
    table = pdf[int(pdf.split()[-2]) :]
    assert table.startswith(b"xref")
    starts = re.findall(rb"(\d{10}) 00000 n", table)
    assert len(starts) == vl_convert.svg_to_pdf(svg).count(b"endobj")
    assert all(pdf[int(start) :].startswith(b"%d 0 obj" % number) for number, start in enumerate(starts, 1))


def test_a_database_of_the_first_release_is_refused_in_plain_words(tmp_path):
    released = lzma.decompress((ROOT / "tests/fixtures/format-1/results.duckdb.xz").read_bytes())
    (tmp_path / "results.duckdb").write_bytes(released)
    with pytest.raises(LingblameError, match="an earlier lingblame made this database"):
        write_exports(Database(tmp_path), tmp_path / "figures")


def test_names_that_differ_get_files_that_differ():
    names = ["a", "A", "a/b", "a b", "a-b", "../a", "..", "א", "ב", "x" * 300, "x" * 301]
    assert len({slug(name).lower() for name in names}) == len(names)
    assert all(re.fullmatch(r"[a-z0-9][a-z0-9_.-]{0,39}", slug(name)) for name in names)


def test_letter_values_halve_the_tails():
    shapes = list(letter_values(range(65)))
    boxes = [(each["lower"], each["value"], each["upper"]) for each in shapes[:3]]
    assert boxes == [(16, 32, 48), (8, 32, 56), (4, 32, 60)]
    assert [each["point"] for each in shapes[3:]] == [0, 1, 2, 3, 61, 62, 63, 64]


def test_awkward_tables_compile_and_fit(tmp_path):
    tables = {
        "hostile": to_latex(HOSTILE, [HOSTILE, ["[a]", "* ~ ^ # | --", "שלום Ελλάδα ğ ő"]]),
        "many columns": to_latex([f"column {n}" for n in range(30)], [[-1000.5] * 30] * 2),
        "long words": to_latex(["file", "hash", "size"], [["W" * 200, "0af" * 40, 1]] * 60),
        "no rows": to_latex(["a", "b"], []),
    }
    assert max(widths_in_latex(tables, tmp_path).values()) <= TEXT_WIDTH
    assert "$-$1000.5" in tables["many columns"]


def test_the_measure_of_width_sees_a_table_that_is_too_wide(tmp_path):
    tables = {name: rf"\begin{{{name}}}{{p{{600pt}}}}a\end{{{name}}}" for name in ("tabular", "longtable")}
    assert widths_in_latex(tables, tmp_path) == pytest.approx(dict.fromkeys(tables, 612), abs=1)


def test_notes_that_differ_in_file_and_numbers_are_folded():
    notes = [
        f"mirror: {chr(97 + n % 26)}.tar: team/{chr(97 + n % 7)}.conllu: {n} are no trees (line {n})"
        for n in range(124)
    ]
    assert folded({"note": note} for note in ["gold has no FEATS", *notes]) == [
        f"{notes[0]} (123 more notes like this)",
        "gold has no FEATS",
    ]


@pytest.mark.parametrize(
    ("condition", "parts"),
    [
        ("(a) AND ((b) AND (c = ') AND ('))", ("a", "b", "c = ') AND ('")),
        ("(a) OR (b)", ("(a) OR (b)",)),
        ("(a) AND (b) OR (c)", ("(a) AND (b) OR (c)",)),
        ("(a /* ) AND ( */)", ("(a /* ) AND ( */)",)),
    ],
)
def test_only_a_plain_conjunction_is_split(condition, parts):
    assert conjuncts(condition) == parts


@pytest.mark.parametrize("content", [b"", b"\xff" * 4, b"\0", bytes(range(255))], ids=len)
def test_bytes_come_back_from_their_text(content):
    assert bytes_of(as_text(content)) == content


def test_wide_numbers_are_packed_lowest_bytes_first_and_narrow_ones_share_bytes():
    head, _, tail = zlib.decompress(bytes_of(packed([np.array([1, 258]), np.array([1, 2, 3])]))).partition(
        b"\0"
    )
    assert (json.loads(head), tail) == (
        [{"#array": [0, 2, 16]}, {"#array": [4, 3, 2]}],
        bytes([1, 2, 0, 1, 0b111001, 0]),
    )


def test_a_finding_is_split_after_its_point():
    point = "By Eq. 2, “Dr. No” is hard (p = 0.01. Adjusted)."
    assert first_sentence(f"{point} More. Still more.") == (point, "More. Still more.")


def test_pooled_links_come_back_whole_with_each_part_stored_once():
    links = ["#examples?corpus=a&where=12&where=12", "", None, "#examples?corpus=a&&where=7&", "plain"]
    given = [links, links[::-1], ["#examples?corpus=a", 3], ["a&b", "a&b"]]
    pool = Pool()
    numbers = [pool.number(each) for each in given]
    text = json.dumps(pool.columns())
    assert [columns_of(json.loads(text))[number] for number in numbers] == given
    assert text.count("where=12") == 1
