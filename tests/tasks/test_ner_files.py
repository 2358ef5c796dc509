"""The layouts of files with a token and its tag on each line."""

import gzip

import pandas as pd
import pytest

from lingblame.formats.entities import TAG
from lingblame.support import limits
from lingblame.support.errors import LingblameError
from lingblame.tasks.ner import TASK
from support.scoring import given, judge, notes, read_gold, totals

PLAIN = "EU B-ORG\n# O\nAnn B-PER\nLee I-PER\n\n#tag O\nOslo B-LOC\n"
ROWS = [line.split() for line in PLAIN.splitlines()]
TABLE = pd.DataFrame([row for row in ROWS if row], columns=["form", "tag"]).assign(
    sentence=[1, 1, 1, 1, 2, 2]
)


def laid_out(row, head=""):
    return head + "".join(
        row.format(*cells, n=n) + "\n" if cells else "\n" for n, cells in enumerate(ROWS, 1)
    )


LAYOUTS = {
    "tabs": laid_out("{0}\t{1}"),
    "aligned with spaces": laid_out("{0:8}{1} "),
    "tabs and spaces mixed": laid_out("{0}\t{1}").replace("Ann\t", "Ann "),
    "a stray tab among spaces": PLAIN.replace("Ann ", "Ann\t "),
    "spreadsheet": laid_out("{0}\t{1}\t\t").replace("\n\n", "\n\t\t\t\n"),
    "CRLF": PLAIN.replace("\n", "\r\n"),
    "blank lines": "\n\n" + PLAIN.replace("\n\n", "\n \n\n").rstrip(),
    "CoNLL 2003": laid_out("{0} NN B-NP {1}", "-DOCSTART- -X- -X- O\n\n"),
    "comments": "# sent_id = 1\n# text = EU # Ann O\n#\n" + PLAIN.replace("\n\n", "\n\n# id 2\n"),
    "header": laid_out("{0} {1}", "word tag\n"),
    "header, tag first": laid_out("{1}\t{0}", "Label\tToken\n"),
    "numbered, nested": laid_out("{n}\t{0}\t{1}\tO", "# source\n"),
    "CoNLL-U Plus": laid_out("{n}\t{0}\tO\t{1}", "# global.columns = ID FORM CHUNK NE\n"),
    "HIPE": laid_out("{0}\t{1}\tO\t_", "TOKEN\tNE-COARSE-LIT\tNE-NESTED\tMISC\n").replace(
        "_\n\n", "EndOfSentence\n"
    ),
    "HIPE in another order": laid_out("O\t{1}\t{0}", "NE-NESTED\tNE-COARSE-LIT\tTOKEN\n"),
    "all in quotes": laid_out('"{0}"\t"{1}"'),
    "table": TABLE.to_csv(index=False),
    "table with other names": TABLE.set_axis(["Word", "NER", "Sentence #"], axis=1).to_csv(index=False),
    "JSON lines": TABLE.groupby("sentence")
    .agg(list)
    .set_axis(["tokens", "ner_tags"], axis=1)
    .to_json(orient="records", lines=True),
    "frame": TABLE,
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_gives_the_same_words(layout):
    gold = read_gold("ner", LAYOUTS[layout])
    assert list(zip(gold.form, gold.extra[TAG], strict=True)) == [tuple(row) for row in ROWS if row]
    assert gold.starts.tolist() == [0, 4, 6]
    assert totals(
        judge(
            "ner",
            PLAIN,
            LAYOUTS[layout].replace("LOC", "ORG")
            if isinstance(LAYOUTS[layout], str)
            else TABLE.replace("B-LOC", "B-ORG"),
        ),
        "f1",
    ) == (2, 3, 3)


def test_a_packed_file_with_a_bom_and_an_awkward_name(tmp_path):
    (path := tmp_path / "tëst set.txt.gz").write_bytes(gzip.compress(LAYOUTS["header"].encode("utf-8-sig")))
    assert totals(judge("ner", path, PLAIN), "f1") == (3, 3, 3)


@pytest.mark.parametrize("separator", [" ", "\t"])
def test_tokens_are_literal(separator):
    forms = ["_", "#", '"', "NaN", "O", "B-PER", "-", "New York", "10\u00a0000", "\u00a0", "=1+1", "007", "x"]
    text = "".join(f"{form}{separator}B-X\n" for form in forms)
    assert read_gold("ner", text).form.tolist() == forms


def test_documents_and_comments_are_kept():
    gold = read_gold(
        "ner", "# x:document_id = d1\n# genre = news\na B-X\n\n# sent_id = 7\nb O\n-DOCSTART- O\nc O\n"
    )
    assert gold.metadata["document"].tolist() == ["d1", "d1", "line 7"]
    assert gold.metadata["genre"].tolist() == ["news", "news", None]
    assert gold.metadata["sent_id"].tolist() == [None, "7", None]


GUESSED = ["B-ORG", "O", "B-PER", "O", "O", "B-LOC"]


def with_guesses(row, head=""):
    guesses = iter(GUESSED)
    return head + "".join(row.format(*cells, next(guesses)) + "\n" if cells else "\n" for cells in ROWS)


BOTH = {
    "conlleval": with_guesses("{0} {1} {2}"),
    "conlleval on CoNLL 2003": with_guesses("{0} NN B-NP {1} {2}"),
    "marked names": with_guesses("{0} {2} {1}", "word y_pred y_true\n"),
    "a plain and a marked name": with_guesses("{0}\t{1}\t{2}", "token\ttag\tprediction\n"),
    "a name of the user's": with_guesses("{0}\t{1}\t{2}", "token\ttag\tbert\n"),
    "table": TABLE.assign(prediction=GUESSED).to_csv(index=False),
    "frame": TABLE.assign(pred_tag=GUESSED),
}


@pytest.mark.parametrize("layout", BOTH)
def test_a_file_with_gold_and_the_output_serves_as_either_or_as_both(layout):
    both = BOTH[layout]
    for gold in (PLAIN, both):
        assert totals(judge("ner", gold, both), "f1") == (2, 3, 3)
    words, options = read_gold("ner", both), TASK.options_from({})
    (output,) = TASK.outputs_in(words, given(both, "gold"))
    assert totals(TASK.evaluate(words, output, options), "f1") == (2, 3, 3)


def test_the_output_may_stand_before_its_copy_of_gold():
    assert totals(judge("ner", PLAIN, with_guesses("{0} {2} {1}")), "f1") == (2, 3, 3)


def test_gold_alone_is_no_output():
    words = read_gold("ner", PLAIN)
    with pytest.raises(LingblameError, match="give at least one system"):
        TASK.evaluate(words, *TASK.outputs_in(words, given(PLAIN, "gold")), TASK.options_from({}))


@pytest.mark.parametrize(
    ("system", "message"),
    [
        (TABLE.assign(bert=GUESSED), "copy of gold.*bert"),
        (TABLE.replace({"I-PER": "E-PER", "B-LOC": "S-LOC"}).assign(bert=GUESSED), "copy of gold"),
        (laid_out("{0} {1} {n}"), "column 2 only repeats gold"),
        (with_guesses("{0} {2} O"), "the columns 2 and 3 could each hold the tags"),
        (with_guesses("1 {0} {1} {2}"), "the columns 3 and 4 could each hold the tags"),
    ],
    ids=range(5),
)
def test_an_output_whose_column_is_in_doubt_is_refused(system, message):
    with pytest.raises(LingblameError, match=f"{message}.*output_column"):
        judge("ner", PLAIN, system)


def test_an_output_needs_no_sentence_breaks():
    assert totals(judge("ner", PLAIN, PLAIN.replace("\n\n", "\n")), "f1") == (3, 3, 3)


def test_the_chosen_column_is_stated_and_can_be_set():
    both = laid_out("{0} {1} O")
    assert "system: 2 columns hold tags; column 3 is read" in notes(judge("ner", PLAIN, both))
    assert totals(judge("ner", both, both, tag_column="2", output_column=3), "f1") == (0, 3, 0)
    named = "token gold predicted\n" + both
    assert totals(judge("ner", named, named), "f1") == (0, 3, 0)
    assert totals(judge("ner", named, named, output_column="Gold"), "f1") == (3, 3, 3)
    with pytest.raises(LingblameError, match="the column Gold only repeats gold"):
        judge("ner", named, named, tag_column="Gold")
    with pytest.raises(LingblameError, match="system: has no column 3; it has 2 columns and no header"):
        judge("ner", LAYOUTS["numbered, nested"], PLAIN, tag_column=3)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1: the file holds no sentence"),
        ("-DOCSTART- O\n# comment\n", "line 1: the file holds no sentence"),
        ("a\nb\n", "line 1: expected a token and its tag"),
        ("a 0\nb 3\n", "line 1: the tags are numbers"),
        ("a NOUN\nb VERB\n", "line 1: 'NOUN' is no entity tag"),
        ("a a NOUN\nb b VERB\n", "line 1: no column holds tags"),
        ("a B-X B-Y\nb O O\n", "the columns 2 and 3 could each hold the tags; .* tag_column"),
        ('{"tokens": ["a"], "tags": [3]}\n', "line 1: 3 is a number; give the names"),
        ('{"tokens": ["a", "b"], "tags": ["O"]}\n', "line 1: .* is not as long as the list"),
        ("sentence,tokens,tags\n1,['a'],['B-X']\n", "lists or dicts that are written as text"),
        (PLAIN.replace("Lee I-PER", "Lee"), "line 4: expected 2 columns, as on most lines, but found 1"),
        (PLAIN.replace("Lee I-PER", "Lee I-PER O"), "line 4: expected 2 columns"),
        (PLAIN.replace("B-ORG", "ORG"), "line 1: 'ORG' is no entity tag"),
        (LAYOUTS["CoNLL 2003"].replace("I-PER", "X-PER"), "line 6: 'X-PER' is no entity tag"),
        (LAYOUTS["tabs"].replace("Lee", ""), "line 4: the token is empty"),
        ("a O\nb O\n", "has no entity"),
        ("a B-X\n" * (limits.SENTENCE_WORDS + 1), "past the limit"),
        (TABLE.drop(columns="tag"), "name the column of the tags with the option tag_column"),
    ],
    ids=lambda value: "" if len(value) > 60 or not isinstance(value, str) else None,
)
def test_bad_files_are_refused(text, message):
    with pytest.raises(LingblameError, match=f"gold.*{message}"):
        read_gold("ner", text)


def test_an_llm_output_is_read_only_if_lenient():
    system = "Here are the tags:\n```\n" + PLAIN.replace("B-LOC", "location") + "```\n"
    with pytest.raises(LingblameError, match=r"system, line 1: expected 2 columns.*--lenient"):
        judge("ner", PLAIN, system)
    result = judge("ner", PLAIN, system, lenient=True)
    assert totals(result, "f1") == (2, 3, 2)
    assert "left out (3, first at line 1)" in notes(result)
    assert "read as O (1, first 'location' at line 9)" in notes(result)


def test_a_changed_copy_of_gold_before_class_numbers_is_refused():
    output = laid_out("{0} {1} 0").replace("B-PER 0", "B-PER 1").replace("B-LOC", "B-ORG")
    with pytest.raises(LingblameError, match="class numbers"):
        judge("ner", PLAIN, output)
    assert totals(judge("ner", PLAIN, output, output_column=2), "f1")[0] == 2
