import tarfile

import pytest

from lingblame.formats.text import Text, read_text
from lingblame.support.errors import LingblameError
from lingblame.tasks import mt
from support.mirror import expected, mirror_path
from support.samples import input_of
from support.texts import survivors

OPTIONS = mt.TASK.options()


def judge_texts(tags, text):
    gold = mt.read_gold([input_of(tags)], [input_of(text)], OPTIONS)
    return gold, mt.evaluate(gold, input_of(text), OPTIONS)


def judge(tags, text):
    return judge_texts(Text.of(tags, "tags"), Text.of(text, "text"))


@pytest.mark.parametrize(
    ("tags", "text", "notes"),
    [
        ("OK BAD\nBAD", "a b\nc", []),
        ("OK\tBAD \n\n\nBAD\n\n", " a  b\nc", []),
        ("ok bad\nBad", "a b\nc", ["lower case"]),
        ("0 1\n1", "a b\nc", ["tag 1 is read as BAD and 0 as OK, which makes 66.7% of the tokens BAD"]),
        ("BAD OK OK BAD OK\nOK BAD BAD", "a b\nc", ["gap tags"]),
        ("OK BAD BAD\nBAD OK", "a b <EOS>\nc <EOS>", ["<EOS>"]),
        ("OK OK OK BAD OK OK OK\nOK BAD OK OK OK", "a b <EOS>\nc <EOS>", ["gap tags", "<EOS>"]),
        ("OK OK OK BAD OK\nBAD\nOK BAD OK", "a b\n\nc", ["gap tags", "without words are left out (1)"]),
        ("OK BAD OK\nBAD\nBAD OK", "a b <EOS>\n<EOS>\nc <EOS>", ["<EOS>", "without words are left out (1)"]),
    ],
)
def test_layouts_give_the_same_labels_and_state_their_mapping(tags, text, notes):
    gold, result = judge(tags, text)
    assert gold.form.tolist() == ["a", "b", "c"]
    assert gold.starts.tolist() == [0, 2, 3]
    assert result.items.wrong.tolist() == [False, True, True]
    assert mt.TASK.summary(result) == {"tokens": 3, "errors": 2, "unaligned": 0}
    for part, note in zip(notes, result.notes, strict=True):
        assert part in note.text


def test_only_the_tokenisers_escapes_are_undone():
    gold, result = judge("OK " * 10, '&apos;s &amp;lt; &#91; @-@ R&reg _ # " NaN 1\u00a0000')
    assert gold.form.tolist() == ["'s", "&lt;", "[", "-", "R&reg", "_", "#", '"', "NaN", "1\u00a0000"]
    assert "undone in 4 tokens" in result.notes[0].text


@pytest.mark.parametrize(
    ("tags", "text", "message"),
    [
        ("OK OK\nOK\nOK", "a\nb\nc", "tags, line 1: has 2 tags, but text, line 1 has 1 tokens; expected 1,"),
        ("OK OK OK\nOK\nOK OK OK", "a\nb\nc", "tags, line 2: has 1 tags, .* expected 3 with gap tags"),
        (
            "OK OK OK\nOK OK",
            "a b\nc",
            "tags, line 1: has 3 tags, .* 2 tokens; expected 2, or 5 with gap tags",
        ),
        ("OK\nOK", "a", "tags has 2 lines of tags, up to line 2, but text has 1 sentences"),
        ("OK", "a\nb", "tags has 1 lines of tags, up to line 1, but text has 2 sentences"),
        ("OK\n\nOK", "a\nb\nc", "tags, line 2: has 0 tags"),
        ("OK\n1", "a\nb", "tags, line 2: found '1'"),
        ("0.93", "a", "tags, line 1: found '0.93'"),
        ("Ein Haus", "OK OK", "tags, line 1: found 'Ein'"),
        ("OK OK\nOK", "a <EOS>\nb", "text, line 2: does not end in <EOS>, but line 1 does"),
        ("OK\rOK", "a\rb", "tags, line 1: lines end with CR alone"),
        ("OK\nOK\rOK", "a\nb\nc", "tags, line 2: a line ends with CR alone"),
        ("OK OK\nOK", "a\u00a0b\nc", "tags, line 1: has 2 tags, .* a no-break space"),
        ("OK OK OK OK OK\nOK OK OK", "a\u00a0b\nc", "tags, line 1: has 5 tags, .* a no-break space"),
        ("", "a", "tags, line 1: the file holds no sentence"),
        ("OK", "\n", "text, line 1: the file holds no sentence"),
        ("OK", "<EOS>", "text, line 1: the file holds no sentence"),
    ],
)
def test_bad_files_are_refused(tags, text, message):
    with pytest.raises(LingblameError, match=message):
        judge(tags, text)


def test_tags_need_a_text():
    with pytest.raises(LingblameError, match="tags: holds only tags"):
        mt.read_gold([input_of("OK", name="tags")], [], OPTIONS)


def test_a_second_translation_cannot_borrow_the_tags():
    gold, _ = judge("OK BAD", "a b")
    with pytest.raises(LingblameError, match=r"judges one text only.* other, line 1 has 'x'"):
        mt.evaluate(gold, input_of("a x", name="other"), OPTIONS)


@pytest.mark.parametrize("pair", ["en-de", "en-ru"])
def test_published_wmt19_error_rates(pair):
    rows = expected("wmt19_error_rates").query("pair == @pair")
    assert len(rows) == 4
    with tarfile.open(mirror_path(f"wmt19/task1_{pair}_traindev.tar.gz")) as archive:
        for row in rows.itertuples():
            suffixes = ("source_tags", "src") if row.side == "src" else ("tags", "mt")
            files = (archive.extractfile(f"{row.split}/{row.split}.{suffix}") for suffix in suffixes)
            _, result = judge(*(file.read().decode() for file in files))
            assert result.items.wrong.mean() == pytest.approx(row.error_rate, abs=5e-7)


@pytest.mark.parametrize(
    ("tags_name", "text_name", "word_tags"),
    [
        ("mlqe-pe/et-en-dev/dev.tags.gz", "mlqe-pe/et-en-dev/dev.mt.gz", slice(1, None, 2)),
        ("mlqe-pe/ro-en-dev/dev.source_tags.gz", "mlqe-pe/ro-en-dev/dev.src.gz", slice(None)),
        ("wmt22/en-cs/test.2022.en-cs.tags.gz", "wmt22/en-cs/test.2022.mt_tok.gz", slice(-1)),
    ],
)
def test_later_layouts(tags_name, text_name, word_tags):
    tags = read_text(mirror_path(tags_name))
    gold, result = judge_texts(tags, read_text(mirror_path(text_name)))
    assert result.items.wrong.tolist() == [
        tag == "BAD" for line in tags.lines for tag in line.split()[word_tags]
    ]
    assert len(gold) == len(result.items.wrong)


def test_damaged_files_are_read_or_refused():
    assert 0 < survivors(judge, "OK OK OK BAD OK\nOK BAD OK\n", "a &amp;\nc\n") < 200
