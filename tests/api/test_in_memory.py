"""Frames, open files and conllu's sentences give what files give, and write nothing."""

import io
import tempfile

import conllu
import pandas as pd
import pytest

import lingblame
from lingblame import LingblameError
from lingblame.formats.given import as_input
from lingblame.formats.text import Text, write_text
from lingblame.formats.treebanks import read_treebank
from support.mirror import conll2018
from support.samples import conllu_text
from support.workspace import EXAMPLES, all_tables

GOLD, SYSTEM = EXAMPLES / "udp/gold.conllu", EXAMPLES / "udp/system-a.conllu"
# These name the inputs, or count their lines.
PROVENANCE = {"sources", "notes", "tokens"}


def frame_of(text):
    """As a user would make it, with the conllu package."""
    return pd.DataFrame(
        {
            "sentence": number,
            "relation": word["deprel"],
            **{key: word[key] for key in ("form", "lemma", "upos", "feats", "head")},
        }
        for number, sentence in enumerate(conllu.parse(text))
        for word in sentence
        if isinstance(word["id"], int)
    )


def only_words(text):
    """A frame has no comments and no multiword tokens."""
    return "\n".join(line for line in text.lines if not line or line.partition("\t")[0].isdecimal()) + "\n"


def test_a_real_pair_as_frames_gives_the_tables_of_its_files_and_writes_nothing(tmp_path, monkeypatch):
    gold, teams = conll2018("hu_szeged")
    texts = {name: only_words(text) for name, text in {"gold": gold, **teams}.items()}
    names = [name for name in teams if name.startswith(("TurkuNLP", "conll18-baseline"))]
    assert len(names) == 2
    for name in ("gold", *names):
        write_text(tmp_path / "files" / f"{name}.conllu", texts[name])
    files = [tmp_path / "files" / f"{name}.conllu" for name in names]
    expected = all_tables(lingblame.analyze(tmp_path / "files/gold.conllu", files))

    (tmp_path / "empty").mkdir()
    monkeypatch.chdir(tmp_path / "empty")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "empty"))
    results = lingblame.analyze(frame_of(texts["gold"]), {name: frame_of(texts[name]) for name in names})
    found = all_tables(results)
    assert [name for name in expected if name not in PROVENANCE and found[name] != expected[name]] == []
    assert len(results.slices) > 0
    assert results.path is None
    assert not list((tmp_path / "empty").iterdir())


def test_open_files_and_sentences_are_read_as_their_files_are():
    content = GOLD.read_text()
    expected = Text.of(content).lines
    with GOLD.open() as stream, GOLD.open() as again:
        given = [stream, io.StringIO("\ufeff" + content), conllu.parse(content), conllu.parse_incr(again)]
        assert [as_input(each, "gold").text().lines for each in given] == [expected] * 4


def test_the_results_in_memory_cannot_be_changed_by_a_query():
    results = lingblame.analyze(conllu.parse(GOLD.read_text()), io.StringIO(SYSTEM.read_text()))
    with pytest.raises(LingblameError, match="read-only"):
        results.sql("DELETE FROM scores")
    assert results.error_rates[["corpus", "system", "errors"]].values.tolist() == [["gold", "system", 86]]


def two_sentences():
    return frame_of(conllu_text("Dogs/NOUN/2/nsubj bark/VERB/0/root", "Cats/NOUN/2/nsubj purr/VERB/0/root"))


@pytest.mark.parametrize(
    ("column", "values", "message"),
    [
        ("head", [2, 0, None, 0], "column head, row 2: nan is no whole number"),
        ("head", [2, 0, "x", 0], "column head, row 2: 'x' is no whole number"),
        ("head", [2, 0, 2.5, 0], "column head, row 2: 2.5 is no whole number"),
        ("head", [2, 0, 7, 0], "row 2"),
        ("form", ["Dogs", None, "Cats", "purr"], "column form, row 1: .* is missing"),
        ("form", ["Dogs", 7, "Cats", "purr"], "column form, row 1: 7 is no text"),
        ("relation", ["nsubj", "root", "", "root"], "column relation, row 2: '' is empty"),
        ("sentence", [1, 2, 1, 2], "column sentence, row 2: 1 comes again"),
        ("position", [1, 2, 2, 3], "column position, row 2: 2 is out of place"),
    ],
)
def test_a_bad_frame_is_refused_by_column_and_row(column, values, message):
    frame = two_sentences().assign(**{column: values})
    with pytest.raises(LingblameError, match=f"the gold frame, {message}"):
        read_treebank(as_input(frame, "gold").read())


@pytest.mark.parametrize(
    ("system", "message"),
    [
        (two_sentences().drop(columns="head"), "has no column head; its columns are sentence"),
        (two_sentences().iloc[:0], "has no row"),
        (7, "expected a path, .* but found int"),
        (io.BytesIO(b"1"), "gives bytes; open it as text"),
        (conllu_text("Dogs/NOUN/0/root"), "a string is taken for a path"),
    ],
)
def test_what_is_no_output_is_refused(system, message):
    with pytest.raises(LingblameError, match=message):
        lingblame.analyze(two_sentences(), {"mine": system})
