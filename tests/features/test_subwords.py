from dataclasses import replace

import pytest
from tokenizers import Tokenizer, models, pre_tokenizers

from lingblame import LingblameError
from lingblame.arrays import strings
from lingblame.features.families import subwords
from lingblame.features.family import Context
from lingblame.formats.corpus import Corpus
from lingblame.sources.tokenizers import tokenizer_input

FORMS = ["talo", "talossa", "taloissa", "talossakin", "Ж"]


def columns_of(tokenizer, forms=FORMS, lemma="talo"):
    words = replace(Corpus.of_words("gold", [forms], range(len(forms))), lemma=strings([lemma] * len(forms)))
    columns = subwords.FAMILY.extract(Context(words, inputs={"tokenizer": tokenizer_input(tokenizer)}))
    return {name: column.values.tolist() for name, column in columns.items()}


def test_pieces_and_where_they_are_cut(tmp_path):
    pieces = ["[UNK]", "a", "talo", "taloi", "##ssa", "##kin"]
    tokenizer = Tokenizer(models.WordPiece({piece: n for n, piece in enumerate(pieces)}, unk_token="[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.enable_truncation(2)
    tokenizer.enable_padding(length=9)
    tokenizer.save(str(tmp_path / "tokenizer.json"))
    assert columns_of(tmp_path / "tokenizer.json") == columns_of(str(tmp_path))
    assert columns_of(tmp_path) == {
        "subwords": [1, 2, 2, 3, 1],
        "unknown_piece": ["no", "no", "no", "no", "yes"],
        "stem_cut": [None, "at the stem", "elsewhere", "at the stem", None],
        "misses_stem": ["no", "no", "yes", "no", "no"],
    }


def test_a_published_tokenizer_cuts_words_as_it_does_in_running_text():
    try:
        tokenizer = Tokenizer.from_file(str(tokenizer_input("openai/whisper-tiny").path))
    except LingblameError as fault:
        pytest.skip(f"needs Hugging Face: {fault}")
    forms = ["hyvää", "huomenta", "kaikille", "the", "Helsingissä"]
    in_text = tokenizer.encode(" " + " ".join(forms), add_special_tokens=False).word_ids
    assert columns_of("openai/whisper-tiny", forms)["subwords"] == [in_text.count(n) for n in range(5)]


@pytest.mark.parametrize("content", [b"", b"{}", b"\xff\xfe", b'{"model": {"type": "BPE"}}'])
def test_what_is_no_tokenizer_is_refused(tmp_path, content):
    (tmp_path / "t.json").write_bytes(content)
    with pytest.raises(LingblameError, match=r"t\.json: is no tokenizer\.json"):
        columns_of(tmp_path / "t.json")
    with pytest.raises(LingblameError, match=r"absent\.json: no such file"):
        tokenizer_input("absent.json")
