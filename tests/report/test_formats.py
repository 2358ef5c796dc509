"""The parts of the report that need no analysis."""

import re

from lingblame.cli.terminal import print_figures
from lingblame.papers.bollmann2021.report import letter_values
from lingblame.report.addresses import slug
from lingblame.report.reader import telling_tails
from lingblame.support.wording import sentences


def test_names_that_differ_get_files_that_differ():
    names = ["a", "A", "a/b", "a b", "a-b", "../a", "..", "א", "ב", "x" * 300, "x" * 301]
    assert len({slug(name).lower() for name in names}) == len(names)
    assert all(re.fullmatch(r"[a-z0-9][a-z0-9_.-]{0,39}", slug(name)) for name in names)


def test_letter_values_halve_the_tails():
    shapes = list(letter_values(range(65)))
    boxes = [(each["lower"], each["value"], each["upper"]) for each in shapes[:3]]
    assert boxes == [(16, 32, 48), (8, 32, 56), (4, 32, 60)]
    assert [each["point"] for each in shapes[3:]] == [0, 1, 2, 3, 61, 62, 63, 64]


def test_inputs_keep_the_folders_that_tell_them_apart():
    paths = ["/home/x/gold.conllu", "/home/x/a/new/tr.conllu", "/home/x/b/new/tr.conllu", r"C:\old\tr.conllu"]
    tails = ["gold.conllu", "a/new/tr.conllu", "b/new/tr.conllu", "old/tr.conllu"]
    assert telling_tails(paths) == dict(zip(paths, tails, strict=True))


def test_scores_by_type_are_printed_as_a_table(capsys):
    scores = {"f1": 50.0, "recall:PER": 100.0, "f1:PER": 7.5, "recall:LOC": None, "f1:LOC": 0.0}
    print_figures({"a": scores}, as_json=False, decimals=2)
    lines = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert lines[:3] == [["a"], ["f1", "50.00"], ["type", "recall", "f1"]]
    assert lines[4:] == [["PER", "100.00", "7.50"], ["LOC", "none", "0.00"]]


def test_a_finding_is_split_after_its_point():
    point = "By Eq. 2, “Dr. No” is hard (p = 0.01. Adjusted)."
    assert sentences(f"{point} More. Still more.") == [point, "More.", "Still more."]
