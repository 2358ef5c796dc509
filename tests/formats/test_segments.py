"""References and outputs as users bring them, through the task asr."""

import gzip
import json

import pandas as pd
import pytest

from lingblame.formats.segments import with_source
from lingblame.support.errors import LingblameError
from lingblame.tasks.registry import task_named
from support.evaluated import tabulated
from support.texts import conllu, given, judge, judge_all, notes, scores, survivors

REFERENCE, OUTPUT = "the cat sat\ndogs bark at night\nbirds sing\n", "the cat sat\ndogs park at night\nsing\n"
KALDI = "u1 the cat sat\nu2\tdogs bark at night\nu3 birds sing\n"
TRN = "the cat sat (s1-a)\ndogs bark at night (s1-b)\nbirds sing (s2-a)\n"
TSV = """\
id\treference\thyp\taccent
1\tthe cat sat\tthe cat sat\ta
2\tdogs bark at night\tdogs park at night\tb
3\tbirds sing\tsing\t
"""
JSON = "".join(
    f'{{"text": "{one}", "pred_text": "{other}"}}\n'
    for one, other in zip(REFERENCE.splitlines(), OUTPUT.splitlines(), strict=True)
)
ARRAY = f"[{','.join(JSON.splitlines())}]"


def word_frame(text):
    return pd.DataFrame(
        [(number, form) for number, line in enumerate(text.splitlines(), 1) for form in line.split()],
        columns=["sentence", "form"],
    )


@pytest.mark.parametrize(
    ("reference", "output", "options"),
    [
        (REFERENCE, OUTPUT, {}),
        (REFERENCE.replace("\n", " \r\n"), OUTPUT.rstrip(), {}),
        (REFERENCE + "\n\n", OUTPUT + "\n", {}),
        (REFERENCE + "\n", "\n" + OUTPUT, {}),
        (REFERENCE, OUTPUT.replace("\n", "\n\n"), {}),
        (REFERENCE.replace("\n", "\n\n", 1), OUTPUT + "\n", {}),
        ("CANARY GUID 1\n" + REFERENCE, OUTPUT, {}),
        (KALDI, "u3 sing\n\nu1 the cat sat\nu2 dogs park at night", {}),
        (KALDI, OUTPUT, {}),
        (KALDI, "clip,text\nU3,sing\nu1,the cat sat\nu2,dogs park at night", {}),
        (TSV.replace("id", "sentence").replace("reference", "text"), OUTPUT, {}),
        (pd.DataFrame({"reference": [[line] for line in REFERENCE.splitlines()]}), OUTPUT, {}),
        (REFERENCE, pd.DataFrame({"text": ["the\ncat sat", "dogs park at night", "sing"]}), {}),
        (TRN, "sing (S2-A)\nthe cat sat (S1-A)\ndogs park at night (S1-B)", {}),
        (
            "a the cat sat\nb dogs bark at night\nc birds sing",
            "c sing\na the cat sat\nb dogs park at night",
            {"layout": "kaldi"},
        ),
        (TRN, "sing (s2-a)\nthe cat sat (s1-a)\ndogs park at night (s1-b)", {}),
        (TSV, TSV, {}),
        (("a.csv", TSV.replace("\t", ",")), ("b.csv", TSV.replace("\t", ";")), {}),
        (
            TSV.replace("reference", "said"),
            TSV.replace("hyp", "heard"),
            {"reference_column": "said", "output_column": "heard"},
        ),
        (TSV, TSV.replace("hyp", "mine"), {}),
        (TSV, "id\ttext\n3\tsing\n1\tthe cat sat\n2\tdogs park at night", {}),
        (("a.json", JSON), ("a.json", JSON), {}),
        (ARRAY, ARRAY, {}),
        (json.dumps(REFERENCE.splitlines()), json.dumps(OUTPUT.splitlines(), indent=1), {}),
        (REFERENCE, ("a.jsonl", "\n".join(map(json.dumps, OUTPUT.splitlines()))), {}),
        (
            [pd.DataFrame({"translation": [{"de": "x", "en": line} for line in REFERENCE.splitlines()]})],
            pd.DataFrame({"translation_text": OUTPUT.splitlines()}),
            {"reference_column": "translation.en"},
        ),
        (KALDI, "a/u3.wav sing\na/u1.wav the cat sat\nb/u2.flac dogs park at night", {}),
        (KALDI, "sing (u3 -20)\nthe cat sat (u1 -7)\ndogs park at night (u2 -1)", {}),
        (
            TRN.replace("s1", "x").replace("s2", "y"),
            "sing (y-a)\nthe cat sat (x-a)\ndogs park at night (x-b)",
            {},
        ),
        (
            REFERENCE,
            pd.DataFrame({"text": OUTPUT.splitlines(), "speaker": "a", "model": "m", "rtf": 0.5}),
            {},
        ),
        (json.dumps(json.loads(ARRAY), indent=2), JSON.replace('{"', '{ "'), {}),
        (TSV, TSV.replace("dogs park at night", '"dogs park\nat\tnight"'), {}),
        (word_frame(REFERENCE), word_frame(OUTPUT), {}),
        (word_frame(REFERENCE), OUTPUT, {}),
        (KALDI, pd.DataFrame({"text": OUTPUT.splitlines()}), {}),
        (REFERENCE, f"```text\n{OUTPUT}```\n", {"lenient": True}),
    ],
)
def test_layouts_give_the_same_errors(reference, output, options):
    gold, result = judge("asr", reference, output, **options)
    assert gold.form.tolist() == REFERENCE.split()
    assert gold.form[result.items.wrong].tolist() == ["bark", "birds"]
    assert result.tallies == {"substitutions": 1, "deletions": 1, "insertions": 0}


def test_a_reference_that_a_record_lacks_gets_a_note():
    lacking = JSON.replace('"text": "birds sing", ', "")
    assert "ref, line 3: the reference is empty" in notes(judge("asr", lacking, OUTPUT)[1])
    assert "is empty" not in notes(judge("asr", JSON, OUTPUT)[1])


def test_packed_files_with_a_byte_order_mark(tmp_path):
    path = tmp_path / "é x.tsv.gz"
    path.write_bytes(gzip.compress(("\ufeff" + TSV).encode()))
    assert scores("asr", path, path)["errors"] == 2


@pytest.mark.parametrize(
    ("reference", "output", "edits"),
    [
        ("a b\n\nc d\ne f", "a b\nuh\nc d\n\n", [0, 1, 0, 2]),
        ("a b\n\n", "a b\nuh\n", [0, 1]),
        ("u1 a b\nu2\nu3 c", "u1\nu2 uh\nu3 c", [2, 1, 0]),
        (word_frame("a\nb c\nd"), word_frame("a\n\nd"), [0, 2, 0]),
        ("a\nb", pd.DataFrame({"text": [None, "b"]}), [1, 0]),
        ("2020 was long", "2021 was long", [1]),
        ("5 3 1\n5 2\n5 5\n3 1", "3 1\n5 2\n5 5\n3 1", [1, 0, 0, 0]),
        ('text, "quoted"\n# NaN _', 'text, "quoted"\n# None _', [0, 1]),
        ("a\rb\u2028c\nd\x0ce", "a b c\nd e", [0, 0]),
    ],
)
def test_empty_and_odd_texts_keep_their_places(reference, output, edits):
    assert judge("asr", reference, output)[1].counts["wer"][:, 0].tolist() == edits


@pytest.mark.parametrize(
    ("reference", "output", "message"),
    [
        (
            REFERENCE,
            "the cat sat\nbirds sing",
            "hyp: has 2 utterances, but ref has 3; .* skip is ref, line 2. With --lenient",
        ),
        (
            REFERENCE,
            "Here it is:\n" + OUTPUT,
            "hyp: has 4 utterances, .* surplus is hyp, line 1. With --lenient",
        ),
        (REFERENCE, f"```\n{OUTPUT}```", "--lenient"),
        (
            KALDI,
            "u1 the cat sat\nu3 birds sing",
            r"lacks 1 of the 3 ids, first u2 \(ref, line 2\); with --lenient",
        ),
        (TSV, "id\ttext\n0\tthe cat sat\n1\tdogs bark at night\n2\tbirds sing", "in another order; put"),
        (KALDI, KALDI + "u4 more", "hyp, line 4: the id u4 is not in ref"),
        (KALDI + "u2 again", KALDI, "ref, line 4: the id u2 is also that of line 2"),
        (REFERENCE, "", "hyp: is empty"),
        ("the cat sat", "1\n00:00:01,000 --> 00:00:02,500\nthe cat sat", "hyp: has the times of subtitles"),
        ('<doc>\n<seg id="1">a</seg>', "a\nb", "ref: is XML or SGML"),
        (("a.csv", pd.DataFrame({"text": [["a b"]]}).to_csv()), "a b", "the column text holds lists"),
        (REFERENCE, word_frame(REFERENCE).assign(heard="x"), r"column form, .* beside the output \(heard\)"),
        ("", "a", "ref: holds no word"),
        (REFERENCE, "a\rb\rc\n", "hyp, line 1: lines end with CR alone"),
        (REFERENCE, OUTPUT.encode("utf-16-le").decode(), "hyp, line 1: holds a NUL"),
        (KALDI, "\n".join(reversed(REFERENCE.splitlines())), "in another order"),
        (pd.DataFrame({"text": [["a", "b"]]}), "a", "is no text"),
        (pd.DataFrame({"labels": [["a"]]}), "a", "is a list of lists"),
        ("sentence,translation\na,b", "b", "sentence and translation could each .* reference_column"),
        ("u1|a b\nu2|c", "a b\nc", "ref: its lines start with an id and a separator"),
        ("a b\nc", "u1,a b\nu2,c", "hyp: its lines start with an id and a separator"),
        ("a b\nc", "0 ||| a b ||| -1.5\n1 ||| c ||| -2", "hyp: is an n-best list"),
        ("s1 a b\ns2 c\ns1 d\ns2 e", "a", "ref, line 3: the id s1 is also that of line 1"),
        ("11 5 3\n12 4", "a", "such as 11, which could be an id or a word"),
        ("u1 s1 a b\nu2 s1 c", "a", "such as u1, which could be an id or a word"),
        ("u1\tann\ta b\nu2\tbo\tc", "a", "ref: most lines have a tab"),
        ("a b\tu1\nc\tu2", "a", "ref: most lines have a tab"),
        ("['a b', 'c']", "a", "ref, line 1: is no JSON array"),
        (TSV.replace("reference", "said"), TSV, "ref: name the column .* reference_column; it has id, said"),
        (("a.csv", "x,y\n1,2"), "a", "a.csv: name the column .* reference_column; it has x, y"),
        (("a.tsv", "text\tn\na\t1"), ("a.tsv", "text\tn\na\t1"), "output_column"),
        (conllu("a/a/X"), "a", "ref: is CoNLL-U.* --tagged"),
        ('{"text": "a"}\n{"text": ', "a\nb", "ref, line 2: is no JSON object"),
        (f"```json\n{JSON}```", JSON, "ref, line 1: is no JSON object"),
        (ARRAY.replace("]", ",1]"), ARRAY, "ref, line 1: is no JSON array of objects"),
        (f"Results\n\n{TSV}", f"Results\n\n{TSV}", "ref: most lines have a tab.* Start it with a header"),
    ],
)
def test_refusals_name_their_cause(reference, output, message):
    with pytest.raises(LingblameError, match=message):
        judge("asr", reference, output)


@pytest.mark.parametrize("task", ["asr", "translation"])
@pytest.mark.parametrize(
    ("reference", "output"),
    [(REFERENCE, "the cat sat\nbirds sing"), (TSV, "id\ttext\n3\tbirds sing\n1\tthe cat sat")],
)
def test_a_skipped_segment_counts_as_wrong_when_lenient(task, reference, output):
    gold, result = judge(task, reference, output, lenient=True)
    assert gold.form[result.items.wrong].tolist() == ["dogs", "bark", "at", "night"]
    assert (result.items.forced_by == "output_faults").tolist() == result.items.wrong.tolist()
    assert any(note.undermines for note in result.notes)


def test_the_option_id_column_decides_between_ids():
    reference, output = "id,clip,text\n1,a,x y\n2,b,z", "id,clip,hyp\n1,b,z\n2,a,x"
    with pytest.raises(LingblameError, match="id_column"):
        judge("asr", reference, output)
    assert scores("asr", reference, output, id_column="Clip")["errors"] == 1
    with pytest.raises(LingblameError, match="neither it nor ref has the column take"):
        judge("asr", reference, output, id_column="take")


def test_ids_before_a_translation_are_never_scored_as_words():
    with pytest.raises(LingblameError, match="Set the option layout to kaldi"):
        judge("translation", KALDI, KALDI)
    assert judge("translation", KALDI, KALDI, layout="kaldi")[0].form.tolist() == REFERENCE.split()


def test_times_that_are_off_are_refused():
    lines = REFERENCE.splitlines()
    stm = "".join(f"r A s {10 * row}.0 {10 * row + 9}.0 {line}\n" for row, line in enumerate(lines))
    ctm = "".join(f"r A {20 + place}.0 0.5 {word}\n" for place, word in enumerate(REFERENCE.split()))
    with pytest.raises(LingblameError, match="hyp: its times do not fit"):
        judge("asr", stm, ctm)
    assert scores("asr", stm, ctm, long_form=True)["wer"] == 0


@pytest.mark.parametrize("task", ["asr", "translation"])
@pytest.mark.parametrize("token", ["</s>", "<|fi|>", "<COMMA>", "[UNK]", "fin_Latn", "<<unk>>"])
def test_special_tokens_on_one_side_get_a_warning(task, token):
    marked = REFERENCE.replace("\n", f" {token}\n")
    for *sides, is_warned in [(REFERENCE, marked, True), (marked, REFERENCE, True), (marked, marked, False)]:
        assert (
            any(token in note.text and note.undermines for note in judge(task, *sides)[1].notes) == is_warned
        )
    dropped = judge("asr", REFERENCE, marked, fillers=token)[1]
    assert (dropped.counts["wer"][:, 0].sum(), token in notes(dropped)) == (0, False)


def test_a_frame_of_words_may_hold_the_reference_beside_the_prediction():
    both = word_frame("a b\nc").assign(prediction=["a", "x", "c"])
    assert scores("asr", both, both)["errors"] == 1


def test_a_segment_broken_in_two_is_joined_when_lenient():
    assert scores("asr", REFERENCE, REFERENCE.replace(" night", "\nnight"), lenient=True)["wer"] == 0


def test_files_of_equal_length_that_are_out_of_step_are_refused():
    lines = [f"a{number} b{number} c{number}" for number in range(100)]
    reference, shifted = "\n".join(lines), "\n".join([*lines[:10], *lines[11:], "the end"])
    with pytest.raises(LingblameError, match="hyp, line 11: is far more like ref, line 12 than like line 11"):
        judge("translation", reference, shifted)
    swapped = "\n".join([lines[1], lines[0], *lines[2:]])
    for output, options in ((shifted, {"lenient": True}), (swapped, {})):
        result = judge("translation", reference, output, **options)[1]
        assert any("out of step" in note.text and note.undermines for note in result.notes)
    assert "out of step" not in notes(judge("translation", reference, reference)[1])


def test_one_table_holds_several_systems_and_metadata():
    table = ("all.tsv", TSV.replace("hyp", "a").replace("\treference", "\tref"))
    gold, results = judge_all("asr", table, {"a": table, "accent": table}, keep_columns="accent")
    assert gold.metadata["accent"].tolist() == ["a", "b", None]
    assert gold.metadata["sent_id"].tolist() == ["1", "2", "3"]
    assert [int(each.items.wrong.sum()) for each in results.values()] == [2, 9]


def test_a_frame_of_words_keeps_its_annotation():
    reference = word_frame("cats sat").assign(
        lemma=["cat", "sit"], upos=["NOUN", "VERB"], feats=["Number=Plur", "_"]
    )
    output = word_frame("cat sang").assign(
        lemma=["cat", "sing"], upos=["NOUN", "VERB"], feats=["Number=Sing", "_"]
    )
    files = (given(frame, "gold", "frame").content for frame in (reference, output))
    result = tabulated(next(files), {"mine": next(files)}, "asr").corpus.outputs["mine"].evaluation
    assert result.items.kind.tolist() == ["substitution: wrong form", "substitution: wrong word"]


def test_the_source_follows_the_lines():
    gold, _ = judge("translation", "CANARY GUID 1\nein Haus\n\nzwei", "a\nb\nc")
    source = given("CANARY GUID 1\na house\nnothing\ntwo\n\n", "source", "source")
    assert with_source(gold, source).metadata["source"].tolist() == ["a house", "nothing", "two"]
    for text in ("a house\nnothing", "a\nb\nc\nd\ne"):
        with pytest.raises(LingblameError, match=r"source: has \d segments, but ref has 3"):
            with_source(gold, given(text, "source", "source"))


@pytest.mark.parametrize(
    "source",
    [
        "A\nB\nC",
        "3 C\n1 A\n2 B",
        pd.DataFrame({"text": ["A", "B", "C"]}),
        "id\ttext\tsource\n2\tx\tB\n1\tx\tA\n3\tx\tC",
    ],
)
def test_the_source_of_a_table_goes_by_id_or_position(source):
    gold, _ = judge("translation", TSV, TSV)
    assert with_source(gold, given(source, "source", "source")).metadata["source"].tolist() == ["A", "B", "C"]


@pytest.mark.parametrize("task", ["asr", "translation"])
@pytest.mark.parametrize(
    ("reference", "output"), [(REFERENCE, OUTPUT), (KALDI, KALDI), (TRN, TRN), (TSV, TSV), (JSON, ARRAY)]
)
def test_damaged_files_are_read_or_refused(task, reference, output):
    def read(reference, output):
        gold, result = judge(task, reference, output, lenient=len(output) % 2)
        explained = task_named(task).explain(result, gold, None)
        assert len(explained.items.kind) == len(gold)

    assert 0 < survivors(read, reference, output, rounds=100) < 100
