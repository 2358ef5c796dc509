"""Every reader, on files as people save them and on damaged ones."""

import bz2
import gzip
import lzma

import pytest

from lingblame import LingblameError, analyze
from lingblame.formats.cupt import Mwe, mwes_by_sentence, parse_cupt
from lingblame.formats.text import Text
from lingblame.study.params import read_study
from lingblame.support import limits
from support.evaluated import tabulated
from support.readers import FILES, first_sentences, judge, summary
from support.workspace import EXAMPLES, ROOT

SAVED = {
    "bom": lambda data: b"\xef\xbb\xbf" + data,
    "windows": lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n"),
    "no final newline": lambda data: data.rstrip(b"\n"),
    "blank lines": lambda data: b"\n" + data.replace(b"\n\n", b"\n\n \n\t\n") + b"\n\n",
    "trailing spaces": lambda data: data.replace(b"\n", b"  \n"),
    "é.gz": gzip.compress,
    "é.bz2": bz2.compress,
    "é.xz": lzma.compress,
}
REFUSED = {
    "line 1: not UTF-8": lambda data: data.decode().encode("utf-16"),
    "line 1: lines end with CR alone": lambda data: data.replace(b"\n", b"\r"),
    "line 1: longer than the limit": lambda data: b"#" * (limits.LINE_CHARACTERS + 1) + data,
}
# The three tagging tasks share their reader and their files.
EACH_FILE = [
    (task, side) for task in FILES if task not in ("upos", "lemma") for side in range(len(FILES[task]))
]


def saved_pair(task, side, folder, name, save):
    files = first_sentences(task)
    (folder / name).write_bytes(save(files[side].encode()))
    files[side] = folder / name
    return files


@pytest.mark.parametrize(("task", "side"), EACH_FILE)
def test_a_file_as_people_save_it_gives_the_clean_result(tmp_path, task, side):
    clean = judge(task, *saved_pair(task, side, tmp_path, "clean", bytes))
    assert clean.items.labelled.any()
    for name, save in SAVED.items():
        if (task, side, name) == ("esa", 1, "blank lines"):
            continue  # Ratings name their text by its line number.
        found = judge(task, *saved_pair(task, side, tmp_path, name, save))
        assert summary(task, found) == summary(task, clean), name
        assert found.items.wrong.tolist() == clean.items.wrong.tolist(), name


@pytest.mark.parametrize(("task", "side"), EACH_FILE)
def test_an_unusable_file_is_refused_by_name_and_cause(tmp_path, task, side):
    for cause, save in REFUSED.items():
        with pytest.raises(LingblameError, match=f"odd, {cause}"):
            judge(task, *saved_pair(task, side, tmp_path, "odd", save))
    with pytest.raises(LingblameError, match=r"void.*(is empty|holds no|has 0 lines)"):
        judge(task, *saved_pair(task, side, tmp_path, "void", lambda data: b""))


@pytest.mark.parametrize("task", [task for task, side in EACH_FILE if side])
def test_a_truncated_output_is_refused(tmp_path, task):
    with pytest.raises(LingblameError, match="cut"):
        judge(task, *saved_pair(task, 1, tmp_path, "cut", lambda data: data[: len(data) // 2]))


@pytest.mark.parametrize("task", [task for task in FILES if task not in ("inflection", "items")])
def test_a_sentence_past_the_limit_is_refused(monkeypatch, task):
    monkeypatch.setattr(limits, "SENTENCE_WORDS", 3)
    with pytest.raises(LingblameError, match=r"line \d+: .*past the limit of 3 words"):
        judge(task, *first_sentences(task))


def test_an_item_past_the_limit_is_refused_when_its_words_are_read(monkeypatch):
    monkeypatch.setattr(limits, "SENTENCE_WORDS", 3)
    with pytest.raises(LingblameError, match=r"line \d+: .*past the limit of 3 words"):
        analyze(EXAMPLES / FILES["items"][0], task="items")


def test_trailing_spaces_do_not_change_a_relation_in_the_last_column():
    content = "# global.columns = ID FORM HEAD DEPREL\n1\tHi\t0\troot\n"
    assert not judge("udp", content, content.replace("\n", " \n")).items.wrong.any()


def test_conll2009_with_commas_is_refused_with_the_cause():
    gold, system = first_sentences("sem")
    with pytest.raises(LingblameError, match="does not start with a word ID and a tab"):
        judge("sem", gold.replace("\t", ","), system)


@pytest.mark.parametrize("category", ["VID", "LVC.full"])
def test_cupt_ids_that_start_again_continue_the_sentence(category):
    rows = [
        ("1", "Al", "2", "1:VID"),
        ("2", "git", "0", "1"),
        ("1", "Yol", "2", f"1:{category}"),
        ("2", "ver", "0", "1"),
    ]
    content = "".join(f"{i}\t{form}\t_\tX\t_\t_\t{head}\tdep\t_\t_\t{code}\n" for i, form, head, code in rows)
    corpus = parse_cupt(Text.of(content))
    assert (corpus.starts.tolist(), corpus.head.tolist()) == ([0, 4], [2, 0, 4, 0])
    assert mwes_by_sentence(corpus) == [[Mwe("VID", frozenset(range(4)))]]
    result = judge("vmwe", content, content)
    assert summary("vmwe", result)["mwe_f1"] == 100
    assert (
        "word IDs start again at 1 with no blank line before them (1, first at line 3)"
        in result.notes[0].text
    )


def test_the_shape_of_parsemes_turkish_files_is_analysed():
    """They have no tags or trees, `_` as a form, and IDs that start again."""
    rows = [(1, "dua", "1:LVC.full"), (2, "_", "1"), (3, "ederek", "*"), (1, "Hem", "*"), (2, "hac", "*")]
    gold = "".join(f"{i}\t{form}\t{form}" + "\t_" * 7 + f"\t{code}\n" for i, form, code in rows) + "\n"
    output = gold + gold.replace("1:LVC.full", "*").replace("\t1\n", "\t*\n")
    run = tabulated(2 * gold, {"a": output}, "vmwe")
    assert run.corpus.outputs["a"].evaluation.items.wrong.nonzero()[0].tolist() == [5, 6]


def test_a_no_break_space_between_tokens_is_named():
    with pytest.raises(LingblameError, match="no-break space"):
        judge("mt", "OK BAD OK\nOK OK\n", "a\xa0b c\nd e\n")


def test_parameters_as_editors_leave_them(tmp_path):
    path, clean = tmp_path / "params.yaml", (ROOT / "params.yaml").read_text()
    path.write_text(clean + "diagnosis:\n  # thorough: true\n")
    assert read_study(path) == read_study(ROOT / "params.yaml")
    for old, new in (("  trees", "\ttrees"), ("format: ", "format:\xa0")):
        path.write_text(clean.replace(old, new), encoding="utf-8")
        with pytest.raises(LingblameError, match="not tabs or no-break spaces"):
            read_study(path)
