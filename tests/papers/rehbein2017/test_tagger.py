import statistics
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from lingblame.papers.rehbein2017.parsers import training
from lingblame.papers.rehbein2017.parsers.settings import GraphSettings
from lingblame.papers.rehbein2017.parsers.tagger import jackknife, train_tagger
from lingblame.support.arrays import strings
from lingblame.support.errors import LingblameError
from support.mirror import ud
from support.samples import corpus_of
from support.toy_treebank import toy_treebank


def coin_flips(sentences):
    """Each word occurs once, and its tag can only be remembered."""
    random = np.random.default_rng(1)
    forms = ("".join(random.choice(list("abcdefgh"), 9)) for _ in range(sentences))
    return corpus_of(*(f"{form}/{random.choice(['NOUN', 'VERB'])}/0/root" for form in forms))


def test_it_reads_nothing_but_forms():
    tagger, test = train_tagger(toy_treebank(50, 1), 1), toy_treebank(20, 2)
    junk = strings(["junk"] * len(test))
    tagged = tagger.tag(replace(test, lemma=junk, upos=junk, xpos=junk, feats=junk, relation=junk))
    assert (tagged.upos == test.upos).all()
    assert "junk" not in {*tagged.lemma, *tagged.xpos, *tagged.feats}


def test_an_unknown_word_is_its_own_lemma_with_capitals_only_if_it_is_a_name():
    tagger = train_tagger(corpus_of(*["Dogs/NOUN/2/nsubj see/VERB/0/root Maria/PROPN/2/obj"] * 20), 1)
    tagged = tagger.tag(corpus_of("Hogs/X/2/nsubj see/X/0/root Daria/X/2/obj"))
    assert tagged.lemma[[0, 2]].tolist() == ["hogs", "Daria"]


def test_jackknifed_tags_are_as_wrong_as_those_of_new_text():
    train = coin_flips(400)
    assert np.mean(train_tagger(train, 1).tag(train).upos == train.upos) > 0.95
    tagged = jackknife(train, 1)
    assert (tagged.form == train.form).all()
    assert 0.4 < np.mean(tagged.upos == train.upos) < 0.6


def test_one_model_parses_with_predicted_tags_and_with_gold_ones(monkeypatch):
    class Echo:
        def parse(self, corpus):
            return corpus

    seen = []
    monkeypatch.setattr(training, "train_parser", lambda _, train, dev, seed: seen.append(train) or Echo())
    words = coin_flips(150)
    parts = {part: words.select(range(50 * n, 50 * n + 50)) for n, part in enumerate(training.PARTS)}
    parsed = training.parse_parts(GraphSettings(), parts, training.predict_tags(parts, 1), 1)
    (train,) = seen
    for part, corpus in {"train": train, "dev": parsed["dev"], "test": parsed["test"]}.items():
        assert (corpus.upos != parts[part].upos).any()
    assert (parsed["test-gold-tags"].upos == parts["test"].upos).all()
    assert (parsed["test-gold-tags"].lemma == parsed["test"].lemma).all()


@pytest.mark.parametrize(
    ("sentences", "message"),
    [
        (["a/X/0/root"] * 4, "at least 5 training sentences"),
        (["a/_/0/root"] * 5, "has no UPOS tags"),
        ([f"a/X/0/root/Id={number}" for number in range(1500)], "takes at most 1,000"),
    ],
)
def test_what_it_cannot_learn_from_is_refused(sentences, message):
    with pytest.raises(LingblameError, match=message):
        jackknife(corpus_of(*sentences), 1)


def test_it_beats_the_commonest_analysis_of_each_form_on_a_real_treebank():
    train, dev = (ud("r2.2", "hu_szeged", split) for split in ("train", "dev"))
    tagged = train_tagger(train, 1).tag(dev)
    commonest = (
        pd.DataFrame({"upos": train.upos, "feats": train.feats}).groupby(train.form).agg(statistics.mode)
    )
    for column in ("upos", "feats"):
        gold = getattr(dev, column)
        lookup = commonest[column].reindex(dev.form).fillna(statistics.mode(getattr(train, column)))
        assert np.mean(getattr(tagged, column) == gold) > np.mean(lookup.to_numpy() == gold) + 0.1
