"""What every model gets from the wrapper: no gold, batches, a cache, and messages that name the sentence."""

import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, fields, replace

import numpy as np
import pytest

from lingblame import LingblameError, Runs, analyze
from lingblame.core.corpus import NO_HEAD, Corpus
from lingblame.formats.conllu import parse_conllu
from lingblame.formats.text import Text
from lingblame.formats.treebanks import read_treebank
from lingblame.systems.layers import LAYERS, passages, up_to, with_spacing
from lingblame.systems.registry import open_system
from lingblame.systems.system import Runner

SENTENCE = """\
# sent_id = SECRET{number}
# text = Vamos del w{number}.
1\tVamos\tSECRET\tVERB\tSECRET\tMood=Ind\t0\troot\t0:SECRET\tSECRET
2-3\tdel\t_\t_\t_\t_\t_\t_\t_\t_
2\tde\tSECRET\tADP\tSECRET\t_\t4\tcase\t_\t_
3\tel\tSECRET\tDET\tSECRET\t_\t4\tdet\t_\t_
4\tw{number}\tSECRET\tNOUN\tSECRET\t_\t1\tobl\t_\tSpaceAfter=No
5\t.\tSECRET\tPUNCT\tSECRET\t_\t1\tpunct\t_\t_

"""
TAGS = ["VERB", "ADP", "DET", "NOUN", "PUNCT"]


def treebank(size, comments=None):
    text = "".join((comments or {}).get(n, "") + SENTENCE.format(number=n) for n in range(1, size + 1))
    return read_treebank(Text.of(text, "gold.conllu"))


@dataclass
class Nouns:
    """Calls every word a noun, until it meets the word `fatal`."""

    signature: str
    fatal: str = ""
    batches: list = field(default_factory=list)
    accepts = frozenset({"words"})
    batch_words = 20

    def load(self):
        pass

    def predict(self, batch, layer):
        self.batches.append(batch.sentence_count)
        if self.fatal in batch.form:
            raise ValueError("boom")
        return [["NOUN"] * size for size in np.diff(batch.starts)]


def run(model, gold):
    return Runner("nouns", model, ("upos",), model.accepts)(gold, up_to("words"))


@pytest.mark.parametrize("layer", LAYERS)
def test_a_system_sees_no_more_than_the_layer(layer):
    gold = treebank(12)
    shown, _ = passages(replace(gold, extra={"entity tag": gold.lemma}), layer)
    seen = " ".join(repr(getattr(shown, each.name)) for each in fields(Corpus))
    assert "SECRET" not in seen
    assert "obl" not in seen
    assert (shown.head == NO_HEAD).all()
    assert ("NOUN" in seen, "Mood" in seen) == (layer == "tags",) * 2
    assert ("el" in shown.form) == (layer in ("words", "tags"))
    assert shown.sentence_count == (2 if layer == "text" else 12)


@pytest.mark.parametrize(
    ("comments", "sizes"),
    [
        ({}, [10, 3]),
        ({3: "# newdoc id = b\n"}, [2, 10, 1]),
        ({1: "# newpar id = a\n", 13: "# newpar id = b\n"}, [12, 1]),
    ],
)
def test_raw_text_is_a_paragraph_or_ten_sentences(comments, sizes):
    shown, _ = passages(treebank(13, comments), "text")
    assert [text.count("Vamos") for text in shown.form] == sizes
    assert shown.form[0].startswith("Vamos del w1. Vamos del w2.")


def test_replaced_words_keep_the_spaces_of_the_text():
    gold = with_spacing(treebank(1))
    swapped = replace(gold, form=np.where(gold.form == "w1", "mar", gold.form))
    assert passages(swapped, "sentences")[0].form.tolist() == ["Vamos del mar."]


def test_batches_are_cached_by_signature_and_input():
    first, again, other, longer = Nouns("a"), Nouns("a"), Nouns("b"), Nouns("a")
    outputs = [run(model, treebank(10)) for model in (first, again, other)]
    run(longer, treebank(11))
    assert [each.batches for each in (first, again, other, longer)] == [[4, 4, 2], [], [4, 4, 2], [3]]
    assert outputs[0] == outputs[1]
    words = parse_conllu(outputs[0].text())
    assert (words.form.tolist(), words.multiwords) == (treebank(10).form.tolist(), treebank(10).multiwords)


def test_a_fault_names_its_sentence_and_finished_batches_are_kept():
    message = r"gold.conllu, line 57: nouns fails on sentence 7 \(sent_id SECRET7\).*ValueError: boom"
    with pytest.raises(LingblameError, match=message) as caught:
        run(Nouns("c", fatal="w7"), treebank(10))
    assert isinstance(caught.value.__cause__, ValueError)
    run(mended := Nouns("c"), treebank(10))
    assert mended.batches == [4, 2]


def hang(words):
    try:
        time.sleep(60)
    except Exception:
        return TAGS


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (lambda words: TAGS[:-1], "it gives 4 labels for 5 words"),
        (lambda words: None, "it gives 0 answers for 1 sentence"),
        (lambda words: [1, 2, 3, 4, 5], "is a number"),
        (hang, "it does not answer in time"),
    ],
)
def test_a_bad_answer_names_its_sentence(answer, cause, monkeypatch):
    def tagger(sentences):
        return list(filter(None, (answer(words) if "w3" in words else TAGS for words in sentences)))

    monkeypatch.setenv("LINGBLAME_TIMEOUT", "2" if answer is hang else "60")
    with pytest.raises(LingblameError, match=f"fails on sentence 3 .*'Vamos del w3.': .*{cause}"):
        open_system(tagger, "tagger", "upos", treebank(5))(treebank(5), up_to("words"))


def test_an_answer_about_other_words_is_refused():
    system = open_system(lambda _: [[("Hola", "INTJ")]], "tagger", "upos", treebank(1))
    with pytest.raises(LingblameError, match="answers with another text, 'Hola'"):
        system(treebank(1), up_to("words"))


def test_callables_are_runs_of_a_system_and_never_share_a_cache():
    gold = [{"tokens": ["Ann", "#", "sings"], "ner_tags": ["B-PER", "O", "O"]}] * 20

    def tagger(*tags):
        return lambda sentences: (list(tags) for _ in sentences)

    results = analyze(gold, Runs(tagger("B-PER", "O", "O"), tagger("B-PER", "O", "B-PER")), task="ner")
    scores = results.sql("SELECT system, value FROM scores WHERE metric = 'precision'")
    assert dict(scores.to_numpy()) == {"system": 75, "system_seed1": 100, "system_seed2": 50}


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[("options", "a=b"), ("options", ["a"]), ("tokenizer", object()), ("out", 5), ("language", 5)],
        *[("with_gold_tags", ["a"]), ("hypotheses", "a"), ("tagger", 5)],
    ],
)
def test_an_argument_of_the_wrong_type_is_named(name, value):
    with pytest.raises(LingblameError, match=f"{name}: expected"):
        analyze(["a"], ["a"], task="asr", **{name: value})


def test_a_hang_is_noticed_outside_the_main_thread(monkeypatch):
    released = threading.Event()

    def tagger(sentences):
        return [released.wait() if "w2" in words else TAGS for words in sentences]

    monkeypatch.setenv("LINGBLAME_TIMEOUT", "1")
    with ThreadPoolExecutor(1) as pool:
        fault = pool.submit(
            open_system(tagger, "tagger", "upos", treebank(2)).output, treebank(2)
        ).exception()
    released.set()
    assert "does not answer in time" in str(fault)


def test_a_model_that_exits_names_its_sentence():
    system = open_system(lambda _: sys.exit(0), "tagger", "upos", treebank(2))
    with pytest.raises(LingblameError, match=r"fails on sentence 1 .*SystemExit"):
        system.output(treebank(2))
