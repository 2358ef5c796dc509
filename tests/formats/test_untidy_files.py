"""Every reader, on files as people save them and on damaged ones."""

import bz2
import gzip
import lzma
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lingblame import LingblameError, limits
from lingblame.formats.lexicons import lexicon_kind, parse_lexicon
from lingblame.formats.text import Text, read_text
from lingblame.pipeline.resolve import resolve
from lingblame.study.params import read_study
from lingblame.tasks.evaluation import Rules
from lingblame.tasks.registry import task_module
from support.workspace import EXAMPLES, ROOT

PAIRS = {
    "udp": ("udp/gold.conllu", "udp/system-a.conllu"),
    "sem": ("sem/gold.txt", "sem/system-a.txt"),
    "vmwe": ("vmwe/gold.cupt", "vmwe/system-a.cupt"),
    "mt": ("mt/gold.tags", "mt/system-a.txt"),
}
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
    "line 1: the file holds no sentence": lambda data: b"",
    "line 1: longer than the limit": lambda data: b"#" * (limits.LINE_CHARACTERS + 1) + data,
}
DAMAGES = st.lists(
    st.tuples(st.floats(0, 1), st.integers(0, 30), st.text("\t\n\r 019-._#*:;|=x²{}[]&!'\"\x00", max_size=3)),
    min_size=1,
    max_size=3,
)


def judge(task, gold, system):
    module = task_module(task)
    return module.evaluate(module.read_gold(gold, [system]), system, Rules())


def saved_pair(task, side, folder, name, save):
    paths = [EXAMPLES / file for file in PAIRS[task]]
    (folder / name).write_bytes(save(paths[side].read_bytes()))
    paths[side] = folder / name
    return map(read_text, paths)


def first_sentences(task):
    end = "\n" if task == "mt" else "\n\n"
    return [end.join((EXAMPLES / file).read_text().split(end)[:3]) + end for file in PAIRS[task]]


def damaged(content, damages):
    for place, length, insert in damages:
        start = int(place * len(content))
        content = content[:start] + insert + content[start + length :]
    return content


@pytest.mark.parametrize("task", PAIRS)
@pytest.mark.parametrize("side", [0, 1])
def test_a_file_as_people_save_it_gives_the_clean_result(tmp_path, task, side):
    clean = judge(task, *saved_pair(task, side, tmp_path, "clean", bytes))
    assert clean.wrong.any()
    for name, save in SAVED.items():
        found = judge(task, *saved_pair(task, side, tmp_path, name, save))
        assert (found.summary(), found.wrong.tolist()) == (clean.summary(), clean.wrong.tolist()), name


@pytest.mark.parametrize("task", PAIRS)
@pytest.mark.parametrize("side", [0, 1])
def test_an_unusable_file_is_refused_by_name_and_cause(tmp_path, task, side):
    for cause, save in REFUSED.items():
        with pytest.raises(LingblameError, match=f"odd, {cause}"):
            judge(task, *saved_pair(task, side, tmp_path, "odd", save))
    with pytest.raises(LingblameError, match="cut"):
        judge(task, *saved_pair(task, side, tmp_path, "cut", lambda data: data[: len(data) // 2]))


@pytest.mark.parametrize("task", PAIRS)
def test_a_sentence_past_the_limit_is_refused(monkeypatch, task):
    monkeypatch.setattr(limits, "SENTENCE_WORDS", 3)
    with pytest.raises(LingblameError, match=r"line \d+: a sentence is past the limit of 3 words"):
        judge(task, *(read_text(EXAMPLES / file) for file in PAIRS[task]))


@pytest.mark.parametrize("task", PAIRS)
@settings(max_examples=200)
@given(damages=DAMAGES)
def test_a_damaged_file_gives_a_result_or_our_own_error(task, damages):
    gold, system = first_sentences(task)
    for pair in ((damaged(gold, damages), system), (gold, damaged(system, damages))):
        with suppress(LingblameError):
            evaluation = judge(task, *map(Text.of, pair))
            assert not (evaluation.wrong & ~evaluation.labelled).any()
            assert all(0 <= (counts.score or 0) <= 100 for counts in evaluation.counts.values())


@given(DAMAGES, st.sampled_from(["ev\tevler\tN;NOM;PL\n", "0\t1\tevler\tev\tNOUN\t_\tNumber=Plur\t_\n"]))
def test_a_damaged_lexicon_gives_a_result_or_our_own_error(damages, row):
    data = damaged(row * 5, damages).encode()
    with suppress(LingblameError):
        assert len(parse_lexicon(data, "lexicon", lexicon_kind(data, "lexicon")).analyses)


@settings(max_examples=300)
@given(DAMAGES)
def test_damaged_parameters_give_a_plan_or_our_own_error(tmp_path_factory, damages):
    path = tmp_path_factory.getbasetemp() / "params.yaml"
    keys = [line for line in (ROOT / "params.yaml").read_text().splitlines() if "#" not in line]
    path.write_text(damaged("\n".join(keys), damages), encoding="utf-8")
    with suppress(LingblameError):
        assert ("database",) in resolve(read_study(path))


def test_trailing_spaces_do_not_change_a_relation_in_the_last_column():
    content = "# global.columns = ID FORM HEAD DEPREL\n1\tHi\t0\troot\n"
    assert judge("udp", Text.of(content), Text.of(content.replace("\n", " \n"))).summary()["las"] == 100


def test_conll2009_with_commas_is_refused_with_the_cause():
    gold, system = first_sentences("sem")
    with pytest.raises(LingblameError, match="does not start with a word ID and a tab"):
        judge("sem", Text.of(gold.replace("\t", ",")), Text.of(system))


def test_parameters_as_editors_leave_them(tmp_path):
    path, clean = tmp_path / "params.yaml", (ROOT / "params.yaml").read_text()
    path.write_text(clean + "diagnosis:\n  # thorough: true\n")
    assert read_study(path) == read_study(ROOT / "params.yaml")
    for old, new in (("  trees", "\ttrees"), ("format: ", "format:\xa0")):
        path.write_text(clean.replace(old, new), encoding="utf-8")
        with pytest.raises(LingblameError, match="not tabs or no-break spaces"):
            read_study(path)
