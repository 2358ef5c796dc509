"""A token classifier whose weights are set by hand, so that each subword has a known label."""

import io
import json

import numpy as np
import pytest

from lingblame import LingblameError, analyze
from lingblame.core.corpus import Corpus
from lingblame.formats.entities import TAG
from lingblame.systems.registry import open_system, signature_of

# Importing the library takes longer than all of these tests.
pytestmark = pytest.mark.slow
LABELS = ["O", "B-PER", "B-LOC", "I-LOC"]
PIECES = {
    **dict.fromkeys(("[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "saw", "-"), "O"),
    "Ann": "B-PER",
    "Os": "B-LOC",
    "##lo": "I-LOC",
}


@pytest.fixture
def parts():
    transformers, torch = pytest.importorskip("transformers"), pytest.importorskip("torch")
    vocabulary = {piece: number for number, piece in enumerate(PIECES)}
    config = transformers.BertConfig(
        vocab_size=len(PIECES),
        hidden_size=4,
        num_hidden_layers=0,
        num_attention_heads=1,
        max_position_embeddings=12,
        id2label=dict(enumerate(LABELS)),
    )
    model = transformers.BertForTokenClassification(config)
    model.bert.embeddings.word_embeddings.weight.data = torch.eye(4)[list(map(LABELS.index, PIECES.values()))]
    model.classifier.weight.data = torch.eye(4)
    return model, transformers.BertTokenizer(vocab=vocabulary, do_lower_case=False)


@pytest.fixture
def folder(parts, tmp_path):
    for part in parts:
        part.save_pretrained(tmp_path)
    return tmp_path


def tags(model, *sentences):
    words = Corpus.of_words("gold", sentences, np.arange(sum(map(len, sentences))) + 1)
    return open_system(model, "tiny", "ner", words).words(words, "words").extra[TAG].tolist()


def test_each_word_of_a_long_sentence_gets_its_first_subwords_label(folder):
    known = {"Ann": "B-PER", "Oslo": "B-LOC", "Os" + "lo" * 20: "B-LOC", "Ann-Oslo": "B-PER", "saw": "O"}
    known |= {"\u00ad": "O", "Ann Oslo": "B-PER", "unknown": "O"}
    words = np.random.default_rng(1).choice(list(known), 300).tolist()
    assert tags(f"hf:{folder}", ["Oslo"], words, ["Ann"]) == ["B-LOC", *map(known.get, words), "B-PER"]


def test_a_pipeline_serves_too(parts):
    from transformers import pipeline

    classifier = pipeline("token-classification", model=parts[0], tokenizer=parts[1])
    assert tags(classifier, ["Ann", "saw", "Oslo"]) == ["B-PER", "O", "B-LOC"]


def test_other_weights_have_another_signature(parts, folder):
    before = signature_of(f"hf:{folder}", "ner")
    parts[0].classifier.bias.data += 1
    parts[0].save_pretrained(folder)
    assert signature_of(f"hf:{folder}", "ner") != before


def test_a_model_without_its_classifier_or_tokenizer_is_refused(parts, folder):
    parts[0].save_pretrained(folder / "alone")
    with pytest.raises(LingblameError, match=r"has no tokenizer|cannot be loaded"):
        tags(f"hf:{folder / 'alone'}", ["Ann"])
    parts[0].bert.save_pretrained(folder)
    with pytest.raises(LingblameError, match="is no trained token classifier; it lacks classifier"):
        tags(f"hf:{folder}", ["Ann"])


def test_a_models_own_code_is_not_run(tmp_path):
    pytest.importorskip("transformers")
    classes = dict.fromkeys(("AutoConfig", "AutoModelForTokenClassification"), "own.Own")
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "own", "auto_map": classes}))
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    with pytest.raises(LingblameError, match="needs code of its own"):
        tags(f"hf:{tmp_path}", ["Ann"])
    assert not (tmp_path / "ran").exists()


def test_its_own_tokenizer_counts_the_subwords_unless_another_system_has_none(folder):
    gold, model = "Ann B-PER\nsaw O\nOslo B-LOC\n\n", f"hf:{folder}"
    alone = analyze(io.StringIO(gold), model, task="ner")
    assert alone.sql("FROM words").subwords.tolist() == [1, 1, 2]
    assert "--tokenizer" not in alone.sql("FROM experiments WHERE name = 'fewer_subwords'").reason.item()
    both = analyze(io.StringIO(gold), {"model": model, "file": io.StringIO(gold)}, task="ner")
    assert both.sql("FROM words").subwords.isna().all()
