import sys
from pathlib import Path

import numpy as np
import pytest

from lingblame.analysis.annotation import has_ud_annotation
from lingblame.core.corpus import Corpus
from lingblame.formats.conllu import read_conllu
from lingblame.formats.cupt import parse_cupt
from lingblame.formats.text import read_text
from lingblame.support.errors import LingblameError
from lingblame.systems import taggers
from lingblame.systems.udpipe import DEFAULT_OPTIONS, Udpipe, train_tagger
from support.mirror import mirror_path
from support.samples import corpus_of

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(scope="module")
def udpipe():
    return pytest.importorskip("ufal.udpipe")


@pytest.fixture(scope="module")
def treebank():
    return read_conllu(EXAMPLES / "treebank.conllu")


@pytest.fixture(scope="module")
def model(udpipe, treebank, tmp_path_factory):
    path = tmp_path_factory.mktemp("tagger") / "toy é.udpipe"
    path.write_bytes(train_tagger(treebank, None, DEFAULT_OPTIONS))
    return path


def tag(corpus, path, name):
    return taggers.tag(corpus, Udpipe(path, name, parses=False), name)


def bare(*sentences):
    return Corpus.of_words("text", sentences, np.arange(sum(map(len, sentences))) + 1)


def test_a_trained_tagger_annotates_unseen_sentences(model):
    gold = read_conllu(EXAMPLES / "udp" / "gold.conllu")
    tagged = tag(bare(*(gold.form[words].tolist() for words in gold.sentences())), model, "model")
    for column in ("upos", "feats", "lemma"):
        assert np.mean(getattr(tagged, column) == getattr(gold, column)) > 0.85
    assert has_ud_annotation(tagged)


def test_tokens_and_task_columns_stay(model):
    forms = ["New York", "_", "#", '"', "NaN", "a.b,c", "a\x00b"]
    tagged = tag(bare(forms), model, "model")
    assert tagged.form.tolist() == forms
    assert len(tagged.upos) == len(forms)
    assert "_" not in tagged.upos
    gold = parse_cupt(read_text(EXAMPLES / "vmwe" / "gold.cupt"))
    assert tag(gold, model, "model").extra is gold.extra


def test_a_models_own_tokenizer_finds_the_words_of_a_script_without_spaces(udpipe, model, tmp_path):
    sentences = udpipe.Sentences()
    for _ in range(5):
        sentence = udpipe.Sentence()
        for form, upos in (("北京", "PROPN"), ("。", "PUNCT"), ("北", "ADV"), ("。", "PUNCT"), ("京", "ADV")):
            word = sentence.addWord(form)
            word.lemma, word.upostag = form, upos
        sentences.append(sentence)
    options = ("model=generic", DEFAULT_OPTIONS, udpipe.Trainer.NONE)
    path = tmp_path / "model"
    path.write_bytes(udpipe.Trainer.train("morphodita_parsito", sentences, udpipe.Sentences(), *options))
    assert tag(bare(list("北京。"), []), path, "model").upos.tolist() == ["PROPN", "PROPN", "PUNCT"]
    with pytest.raises(LingblameError, match="has no tokenizer to find the words"):
        tag(bare(list("北京。")), model, "model")
    assert len(tag(bare(["北京", "很", "大"]), model, "model")) == 3


def test_training_is_silent_and_repeats(udpipe, treebank, capfd):
    train, dev = treebank.select(range(30)), treebank.select(range(30, 40))
    assert train_tagger(train, dev, DEFAULT_OPTIONS) == train_tagger(train, dev, DEFAULT_OPTIONS)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("iterations=many", "cannot train"),
        ("none", "option 'none'"),
        ("models=1;iteration=3", "option 'iteration'"),
    ],
)
def test_bad_options_are_refused(udpipe, treebank, options, message):
    with pytest.raises(LingblameError, match=message):
        train_tagger(treebank, None, options)


def test_text_without_tags_trains_no_tagger(udpipe):
    with pytest.raises(LingblameError, match="text: has no UPOS tags"):
        train_tagger(bare(["a"]), None, DEFAULT_OPTIONS)


def test_files_that_are_no_models_are_refused(model, tmp_path):
    with pytest.raises(LingblameError, match="model: no such file"):
        tag(bare(["a"]), tmp_path / "file", "model")
    for content in (b"", b"1\ta\n", model.read_bytes()[:200]):
        (tmp_path / "file").write_bytes(content)
        with pytest.raises(LingblameError, match="model: is not a UDPipe 1 model"):
            tag(bare(["a"]), tmp_path / "file", "model")


def test_a_model_without_a_tagger_is_refused(udpipe, tmp_path):
    none = udpipe.Trainer.NONE
    empty = udpipe.Trainer.train(
        "morphodita_parsito", udpipe.Sentences(), udpipe.Sentences(), none, none, none
    )
    (tmp_path / "file").write_bytes(empty)
    with pytest.raises(LingblameError, match=r"model fails on sentence 1, .*tagger"):
        tag(bare(["a"]), tmp_path / "file", "model")


def test_without_udpipe_the_message_names_the_extra(monkeypatch, treebank):
    monkeypatch.setitem(sys.modules, "ufal", None)
    with pytest.raises(LingblameError, match=r"lingblame\[udpipe\]"):
        train_tagger(treebank, None, DEFAULT_OPTIONS)


RICH, PLAIN = "a/NOUN/0/root/Case=Nom " * 10, "a/NOUN/0/root " * 10


@pytest.mark.parametrize(
    ("sentences", "verdict"),
    [
        ([RICH], True),
        ([PLAIN], True),
        ([PLAIN + "1/NUM/0/root/NumType=Card", PLAIN], True),
        ([RICH, "Yes/INTJ/0/root"], True),
        ([RICH] * 20 + ["a/foreign/0/root"], True),
        (["a/CONJ/0/root a/NOUN/0/root/Number[psor]=Plur,Sing"], True),
        ([RICH, PLAIN], False),
        ([RICH, "a/IZE/0/root"], False),
        (["a/_/0/root"], False),
        (["a/NOUN/0/root/subst|sg|nom"], False),
    ],
)
def test_what_counts_as_ud_annotation(sentences, verdict):
    assert has_ud_annotation(corpus_of(*sentences)) is verdict


@pytest.mark.parametrize(("language", "verdict"), [("EN", False), ("EU", False), ("HU", False), ("PL", True)])
def test_parseme_annotation(language, verdict):
    assert (
        has_ud_annotation(parse_cupt(read_text(mirror_path(f"parseme/1.1/{language}/test.cupt.gz"))))
        is verdict
    )


def test_a_form_too_long_for_udpipes_dictionary_does_not_stop_training():
    assert train_tagger(corpus_of(*["dogs/NOUN/2/nsubj bark/VERB/0/root"] * 5, "é" * 300 + "/X/0/root"), None)
