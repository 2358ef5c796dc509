import json
from dataclasses import replace

import pytest

from lingblame import LingblameError
from lingblame.core.corpus import Corpus
from lingblame.core.family import Context
from lingblame.features import subwords
from lingblame.sources.tokenizers import tokenizer_input
from lingblame.support.arrays import strings

FORMS = ["talo", "talossa", "taloissa", "talossakin", "Ж"]


def columns_of(tokenizer, forms=FORMS, lemma="talo"):
    words = replace(Corpus.of_words("gold", [forms], range(len(forms))), lemma=strings([lemma] * len(forms)))
    columns = subwords.SUBWORDS.extract(Context(words, inputs={"tokenizer": tokenizer_input(tokenizer)}))
    return {name: column.values.tolist() for name, column in columns.items()}


def test_pieces_and_where_they_are_cut(tmp_path):
    pieces = ["[UNK]", "a", "talo", "taloi", "##ssa", "##kin"]
    model = {"unk_token": "[UNK]", "continuing_subword_prefix": "##", "max_input_chars_per_word": 100}
    description = {
        "version": "1.0",
        "added_tokens": [],
        "truncation": {"max_length": 2, "strategy": "LongestFirst", "stride": 0},
        "pre_tokenizer": {"type": "Whitespace"},
        "decoder": {"type": "WordPiece", "prefix": "##", "cleanup": True},
        "model": {"type": "WordPiece", **model, "vocab": {piece: n for n, piece in enumerate(pieces)}},
    }
    (tmp_path / "tokenizer.json").write_text(json.dumps(description))
    assert columns_of(tmp_path / "tokenizer.json") == columns_of(str(tmp_path))
    assert columns_of(tmp_path) == {
        "subwords": [1, 2, 2, 3, 1],
        "unknown_piece": ["no", "no", "no", "no", "yes"],
        "stem_cut": [None, "at the stem", "elsewhere", "at the stem", None],
        "misses_stem": ["no", "no", "yes", "no", "no"],
    }


def test_a_published_tokenizer_cuts_words_as_it_does_in_running_text():
    try:
        tokenizer_input("openai/whisper-tiny")
    except LingblameError as fault:
        pytest.skip(f"needs Hugging Face: {fault}")
    # Whisper writes " Helsingissä" as " Hels", "ing", "issä".
    for lemma, place in {"Helsing": "at the stem", "Helsinki": "elsewhere"}.items():
        columns = columns_of("openai/whisper-tiny", ["the", "Helsingissä"], lemma)
        assert (columns["subwords"], columns["stem_cut"]) == ([1, 3], [None, place])


@pytest.mark.parametrize("content", [b"", b"{}", b"\xff\xfe", b'{"model": {"type": "BPE"}}'])
def test_what_is_no_tokenizer_is_refused(tmp_path, content):
    (tmp_path / "t.json").write_bytes(content)
    with pytest.raises(LingblameError, match=r"t\.json: is no tokenizer\.json"):
        columns_of(tmp_path / "t.json")
    with pytest.raises(LingblameError, match=r"absent\.json: no such file"):
        tokenizer_input("absent.json")
