import bz2
import gzip
import lzma
import random
from contextlib import suppress
from dataclasses import replace

import conllu
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lingblame.core.corpus import concatenate
from lingblame.formats.conllu import format_conllu, parse_conllu, read_conllu, sentence_ids, write_conllu
from lingblame.formats.text import Text, read_text
from lingblame.support import limits
from lingblame.support.errors import LingblameError
from support.mirror import mirror_path
from support.parsing import gold_of, judge, scores
from support.readers import damaged
from support.samples import conllu_text

AWKWARD = """\
# newdoc
#no space\t= x
# sent_id = a = 1
1-2\tdel\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No
1\tde\tde\tADP\t_\t_\t3\tcase\t3:case\t_
2\tel\tel\tDET\t_\tPerson=1,2|Case=Nom|Case=Acc\t3\tdet\t3:det\tGloss=x=y
3\tNew  York\t\tPROPN\t_\t\t0\troot\t0:root\tA=b  c
3.1\tis\tbe\tAUX\t_\t_\t_\t_\t3:cop\t_

# a block of comments alone

1\t_\t_\tSYM\t_\t_\t0\troot\t_\t_
2\t#\t#\tSYM\t_\t_\t1\tdep:x\t_\t_
# inside a sentence
3\t"\t"\tPUNCT\t_\t_\t1\tpunct\t_\t_
4\tNaN\tNone\tX\t_\t_\t1\tdep\t_\t_
5\ta\u2028b\x0bc\x85\t_\tX\t_\t_\t1\tdep\t_\t_

"""
FORMS = ["de", "el", "New  York", "_", "#", '"', "NaN", "a\u2028b\x0bc\x85"]


def parse(content):
    return parse_conllu(Text.of(content, "f.conllu"))


def test_awkward_sentences_are_read_literally_and_written_back():
    corpus = parse(AWKWARD)
    assert corpus.form.tolist() == FORMS
    assert corpus.head.tolist() == [3, 3, 0, 0, 1, 1, 1, 1]
    assert corpus.line.tolist() == [5, 6, 7, 12, 13, 15, 16, 17]
    assert sentence_ids(corpus).tolist() == ["a = 1", None]
    assert format_conllu(corpus) == AWKWARD


def test_writing_touches_only_what_changed():
    corpus = parse(AWKWARD)
    changed = replace(corpus, head=np.where(corpus.form == "NaN", 2, corpus.head))
    assert format_conllu(changed) == AWKWARD.replace("None\tX\t_\t_\t1", "None\tX\t_\t_\t2")


def test_selected_and_joined_sentences_keep_their_lines_and_multiwords():
    corpus = parse(AWKWARD)
    swapped = concatenate([corpus, corpus]).select([1, 2])
    assert [(token.start, token.end) for token in swapped.multiwords] == [(5, 7)]
    assert parse(format_conllu(swapped)).form.tolist() == FORMS[3:] + FORMS[:3]


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("bom.conllu", lambda data: b"\xef\xbb\xbf" + data),
        ("crlf.conllu", lambda data: data.replace(b"\n", b"\r\n")),
        ("no final newline é [1].conllu", lambda data: data.rstrip(b"\n")),
        ("blank.conllu", lambda data: b"\n\n" + data.replace(b"\n\n", b"\n \t\n\n\n")),
        ("f.conllu.gz", gzip.compress),
        ("f.conllu.bz2", bz2.compress),
        ("f.conllu.xz", lzma.compress),
    ],
)
def test_a_file_as_users_save_it_equals_the_clean_one(tmp_path, name, save):
    (tmp_path / name).write_bytes(save(AWKWARD.encode()))
    assert format_conllu(read_conllu(tmp_path / name)) == AWKWARD


def test_writing_compresses_by_name(tmp_path):
    write_conllu(tmp_path / "out.conllu.gz", parse(AWKWARD))
    assert gzip.decompress((tmp_path / "out.conllu.gz").read_bytes()).decode() == AWKWARD


def test_conllu_plus_is_read_by_column_name():
    content = "# global.columns = FORM DEPREL ID MY:TAG HEAD\n"
    content += "#\tdep\t1\tx\t2\nb\troot\t2\ty\t0\n\nc\troot\t1\tz\t0\n\n"
    corpus = parse(content)
    assert corpus.form.tolist() == ["#", "b", "c"]
    assert corpus.head.tolist() == [2, 0, 0]
    assert corpus.extra["MY:TAG"].tolist() == ["x", "y", "z"]
    assert format_conllu(corpus) == content
    assert parse(format_conllu(corpus.select([1]))).form.tolist() == ["c"]


def test_conll_x_is_read():
    corpus = gold_of("1\ta\ta\tN\tNN\tsg|nom\t0\tROOT\t0\tROOT\n2\tb\tb\tV\tVB\t_\t0\tROOT\t_\t_\n")
    assert corpus.relation.tolist() == ["ROOT", "ROOT"]


CLEAN = "# sent_id = s1\n" + conllu_text("a/X/2/dep b/X/0/root c/X/2/dep")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "line 1: the file holds no sentence"),
        ("# only a comment\n", "line 1: the file holds no sentence"),
        (CLEAN.replace("\t", " "), "line 2: columns are separated by spaces"),
        (CLEAN.replace("\troot\t_\t_", "\troot"), "line 3: expected 10 columns separated by tabs, found 8"),
        (CLEAN.replace("\t", ";"), "line 2: columns are separated by semicolons"),
        ("Here is the parse of the sentence that you gave me:", "line 1: .*found 1: 'Here is"),
        (CLEAN.replace("_\n", "_\t\n"), "line 2: the line ends with a tab"),
        (CLEAN.replace("3\tc", "\n3\tc"), "line 5: .*a blank line may cut the sentence"),
        (CLEAN.replace("3\tc", "03\tc"), "line 4: expected the word ID 3, found '03'"),
        (CLEAN.replace("3\tc", "\tc"), "line 4: expected the word ID 3, found ''"),
        (CLEAN.replace("\n", "\r"), "line 1: .*CR alone"),
        (CLEAN.replace("3\tc", "4\tc"), "line 4: expected the word ID 3, found '4'"),
        (CLEAN.replace("3\tc", "1\tc"), "line 4: .*blank line may be missing"),
        (CLEAN.replace("3\tc", "3\t"), "line 4: FORM is empty"),
        (CLEAN.replace("\t0\troot", "\t_\troot"), r"line 3: HEAD is missing .* sentence 1 \(sent_id s1\)"),
        (CLEAN.replace("\t0\troot", "\t-1\troot"), "line 3: HEAD is '-1'"),
        (CLEAN.replace("\t0\troot", "\t4\troot"), "line 3: HEAD is past the last word in sentence 1"),
        (CLEAN.replace("\t0\troot", "\t3\troot"), "line 3: the heads form a cycle in sentence 1"),
        (CLEAN.replace("\troot", "\t_"), "line 3: DEPREL is missing"),
        (CLEAN.replace("3\tc", "3-4\tcd" + "\t_" * 8 + "\n3\tc"), "line 4: the sentence ends before"),
        (CLEAN.replace("3\tc", "2-3\tbc" + "\t_" * 8 + "\n3\tc"), "line 4: the range 2-3 does not fit"),
        ("# global.columns = FORM HEAD\n", "line 1: global.columns must name ID"),
        ("#" * (limits.LINE_CHARACTERS + 1), "line 1: longer than the limit"),
        (conllu_text("a/X/0/root " * (limits.SENTENCE_WORDS + 1)), "line 20001: .*past the limit"),
    ],
    ids=lambda value: value[:30],
)
def test_broken_gold_is_refused_with_line_and_cause(content, message):
    with pytest.raises(LingblameError, match=f"f.conllu, {message}"):
        gold_of(content, "f.conllu")


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("latin1", CLEAN.replace("\tb\t", "\té\t").encode("latin-1"), "line 3: not UTF-8"),
        ("utf16", CLEAN.encode("utf-16"), "line 1: not UTF-8"),
        ("cut.gz", gzip.compress(CLEAN.encode())[:-20], "cannot be read"),
        ("plain.xz", CLEAN.encode(), "cannot be read"),
    ],
)
def test_bad_bytes_are_refused(tmp_path, name, data, message):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(LingblameError, match=message):
        read_text(tmp_path / name)


def test_a_file_that_unpacks_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 1000)
    (tmp_path / "big.gz").write_bytes(gzip.compress(b"\n" * 1001))
    with pytest.raises(LingblameError, match="larger than the limit of 1,000 bytes"):
        read_text(tmp_path / "big.gz")


CELL = st.text(st.characters(exclude_characters="\t\r\n\0", codec="utf-8"), min_size=1, max_size=4)
SENTENCE = st.tuples(
    st.lists(CELL, max_size=2), st.lists(st.lists(CELL, min_size=8, max_size=8), min_size=1, max_size=4)
)


@settings(max_examples=30)
@given(st.lists(SENTENCE, min_size=1, max_size=3))
def test_reading_then_writing_is_the_identity(sentences):
    content = ""
    for comments, words in sentences:
        content += "".join(f"#{comment}\n" for comment in comments)
        for position, cells in enumerate(words, 1):
            content += "\t".join([str(position), *cells[:5], str(position - 1), *cells[5:]]) + "\n"
        content += "\n"
    assert format_conllu(parse(content)) == content


def test_damaged_multiword_tokens_and_comments_give_a_result_or_our_own_error():
    draw = random.Random(1)
    for _ in range(200):
        content = damaged(AWKWARD, draw)
        for gold, system, lenient in (
            (AWKWARD, content, False),
            (AWKWARD, content, True),
            (content, AWKWARD, True),
        ):
            with suppress(LingblameError):
                assert 0 <= scores(judge(gold, system, lenient=lenient))["las"] <= 100


@pytest.mark.parametrize("number", [1, pytest.param(None, marks=pytest.mark.slow)])
def test_current_treebanks_come_back_byte_for_byte_and_agree_with_the_conllu_library(number):
    paths = sorted(mirror_path("ud/r2.16").glob("*/*-test.conllu.gz"))[:number]
    assert paths
    for path in paths:
        content, corpus = gzip.decompress(path.read_bytes()).decode(), read_conllu(path)
        assert format_conllu(corpus) == content
        theirs = [
            word for sentence in conllu.parse(content) for word in sentence if isinstance(word["id"], int)
        ]
        assert corpus.form.tolist() == [word["form"] for word in theirs]
        assert corpus.head.tolist() == [word["head"] for word in theirs]
