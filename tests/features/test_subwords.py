import json
from dataclasses import replace

import pytest

from lingblame import LingblameError
from lingblame.core.corpus import Corpus
from lingblame.core.family import Context
from lingblame.features import subwords
from lingblame.sources.tokenizers import tokenizer_input
from lingblame.support.arrays import strings

tokenizers = pytest.importorskip("tokenizers")

FORMS = ["talo", "talossa", "taloissa", "talossakin", "Ж"]


def columns_of(tokenizer, forms=FORMS, lemma="talo", text=None):
    words = replace(Corpus.of_words("gold", [forms], range(len(forms))), lemma=strings([lemma] * len(forms)))
    words = replace(words, metadata={"text": strings([text])})
    columns = subwords.SUBWORDS.extract(Context(words, inputs=[tokenizer_input(tokenizer)]))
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
        "lemma_subwords": [1, 1, 1, 1, 1],
        "added_subwords": [0, 1, 1, 2, 0],
        "unknown_piece": ["no", "no", "no", "no", "yes"],
        "stem_cut": [None, "at the stem", "elsewhere", "at the stem", None],
        "misses_stem": ["no", "no", "yes", "no", "no"],
    }


def published(name):
    try:
        return tokenizer_input(name)
    except LingblameError as fault:
        pytest.skip(f"needs Hugging Face: {fault}")


def test_a_piece_that_is_only_a_space_or_spans_several_characters_splits_none(tmp_path):
    pieces = ["<unk>", "▁", "北京", "很", "大", "▁do", "n", "'t", "▁don", "▁n"]
    tokenizer = tokenizers.Tokenizer(tokenizers.models.Unigram([(piece, -1.0) for piece in pieces], 0))
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.Metaspace()
    tokenizer.save(str(tmp_path / "tokenizer.json"))
    assert columns_of(tmp_path, list("北京很大"), "_") == {"subwords": [1, 1, 1, 1]}
    # As written, the pieces are ▁don and 't, and the first is part of both words.
    assert columns_of(tmp_path, ["do", "n't"], "_", "don't")["subwords"] == [1, 2]


def test_xlm_r_splits_no_common_chinese_character():
    path = published("FacebookAI/xlm-roberta-base").path
    assert set(columns_of(path, list("今天北京的天气很好，我们去公园散步。"), "_")["subwords"]) == {1}


@pytest.mark.parametrize(("settings", "pieces"), [(None, 2), ({"do_lower_case": True}, 1)])
def test_a_model_with_only_berts_vocabulary(tmp_path, monkeypatch, settings, pieces):
    monkeypatch.setenv("LINGBLAME_CACHE", str(tmp_path / "cache"))
    (tmp_path / "vocab.txt").write_text("[UNK]\n[CLS]\n[SEP]\nTa\n##lo\ntalo\n")
    if settings:
        (tmp_path / "tokenizer_config.json").write_text(json.dumps(settings))
    for choice in (tmp_path, tmp_path / "vocab.txt"):
        assert columns_of(choice, ["Talo"], "_") == {"subwords": [pieces]}
    (tmp_path / "tokenizer_config.json").write_text('{"tokenizer_class": "BertJapaneseTokenizer"}')
    with pytest.raises(LingblameError, match="is not BERT's WordPiece"):
        tokenizer_input(tmp_path)


def test_a_published_vocabulary_cuts_as_the_tokenizer_of_the_model_that_it_was_tuned_from():
    forms = ["Helsinki", "helsinki", "naïvely", "U.S.", "北京", "Ж"]
    tuned, base = (published(name).path for name in ("dslim/bert-base-NER", "google-bert/bert-base-cased"))
    assert columns_of(tuned, forms) == columns_of(base, forms)


@pytest.mark.parametrize("is_hidden", [False, True])
def test_the_hubs_whole_answer_is_passed_on(monkeypatch, is_hidden):
    def refuse(*_):
        answer = RuntimeError("401 Client Error.\n\nCannot access gated repo.")
        if is_hidden:
            raise FileNotFoundError("Please check your connection") from answer
        raise answer

    monkeypatch.setattr("huggingface_hub.hf_hub_download", refuse)
    with pytest.raises(
        LingblameError, match=r"tokenizer\.json for it: 401 Client Error\. Cannot access gated"
    ):
        tokenizer_input("some/model")


def test_a_published_tokenizer_cuts_words_as_it_does_in_running_text():
    published("openai/whisper-tiny")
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
