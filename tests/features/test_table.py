from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from lingblame.core.corpus import universal_feats
from lingblame.features.table import extract_features, missing_features
from lingblame.features.vocabulary import Vocabulary, count_ambiguity, count_forms
from lingblame.features.word_types import edit_features
from lingblame.formats.treebanks import read_treebank
from lingblame.support.arrays import map_distinct
from lingblame.support.errors import LingblameError
from lingblame.tasks import udp
from support.labelled import own_features
from support.mirror import conll2018, expected
from support.samples import corpus_of, input_of

# The authors' EDIT counts differ where lemmas are missing, and where forms hold spaces, which they
# remove from the form but not from the lemma.
OTHER_EDITS = {"es_ancora", "eu_bdt", "fa_seraji", "fro_srcmf", "he_htb", "la_ittb", "pt_bosque"}
OTHER_EDITS |= {"fi_pud", "fr_gsd", "kmr_mg", "lv_lvtb", "uk_iu", "vi_vtb"}


def features_of(table, word):
    return {name for name, on in zip(table.names, table.matrix[table.word_type[word]], strict=True) if on}


@pytest.mark.parametrize("step", [8, pytest.param(1, marks=pytest.mark.slow)])
def test_feature_counts_equal_the_published_ones(step):
    table = expected("conll2018_feature_counts")
    assert table.feature.str.startswith("U:").sum() == 2628
    for (treebank, system), rows in list(table.groupby(["treebank", "system"]))[::step]:
        text, systems = conll2018(treebank)
        gold = read_treebank(text)
        universal = replace(gold, feats=map_distinct(universal_feats, gold.feats))
        features = own_features(universal).pruned(
            udp.evaluate(gold, input_of(systems[system]), udp.ParsingOptions()).items.labelled, 10
        )
        families = ("U:", "LEN") if treebank in OTHER_EDITS else ("U:", "LEN", "EDIT")
        ours, theirs = (
            {name: count for name, count in zip(names, counts, strict=True) if name.startswith(families)}
            for names, counts in ((features.names, features.counts()), (rows.feature, rows.tokens))
        )
        assert ours == theirs, treebank


@pytest.mark.parametrize(
    ("form", "lemma", "places"),
    [
        ("Walk", "walk", ""),
        ("walked", "walk", "SUF"),
        ("unkind", "kind", "PRE"),
        ("sang", "sing", "IN"),
        ("gesungen", "sing", "PRE SUF IN"),
        ("is", "be", "FULL"),
        ("книгами", "книга", "SUF"),
        ("walked", "_", ""),
    ],
)
def test_edits(form, lemma, places):
    assert edit_features(form, lemma) == [f"EDIT={place}" for place in places.split()]


def test_length_counts_the_form_as_written_and_a_name_may_repeat():
    table = own_features(corpus_of("İki/NUM/0/root/Person=1,2|Case=Nom|Case=Acc|junk"))
    assert {name for name in features_of(table, 0) if name.startswith(("U:", "LEN"))} == {
        *("LEN=1-3", "U:POS=NUM", "U:Person=1,2", "U:Case=Nom", "U:Case=Acc")
    }


def test_frequency_bins():
    counts = {f"w{count}": count for count in range(1, 102)} | {"é": 51}
    vocabulary = Vocabulary(counts, {}, "", "")
    forms = ["w100", "W99", "w96", "w91", "w90", "w4", "w3", "unseen", "E\u0301"]
    bins = ["99", "98", "95", "90", "UNCOMMON", "UNCOMMON", "RARE", "RARE", "UNCOMMON"]
    assert [vocabulary.frequency_feature(form) for form in forms] == [f"FREQ={name}" for name in bins]


def test_lexical_features_and_the_order_of_lookup():
    rows = [("book", "book", "NOUN", "_"), ("book", "book", "VERB", "A=1"), ("Rome", "Rome", "PROPN", "_")]
    rows += [("Book", f"lemma{n}", f"TAG{n}", f"A={n}") for n in range(5)]
    ambiguity = count_ambiguity(pd.DataFrame(rows, columns=["form", "lemma", "pos", "feats"]))
    look_up = Vocabulary({}, ambiguity, "", "").lexical_features
    assert look_up("BOOK") == look_up("book") == ["AMBIG_POS=YES", "AMBIG_LEX=NO", "SYNCRETIC=YES"]
    assert look_up("Book") == ["AMBIG_POS=HIGH", "AMBIG_LEX=YES", "SYNCRETIC=HIGH"]
    assert look_up("rome") == ["AMBIG_POS=NO", "AMBIG_LEX=NO", "SYNCRETIC=NO"]
    assert look_up("Paris") == []


def test_pruning_counts_only_the_labelled_tokens():
    table = own_features(corpus_of(*["a/NOUN/0/root"] * 10, *["b/VERB/0/root"] * 10))
    assert {"U:POS=NOUN", "U:POS=VERB"} <= set(table.pruned(np.ones(20, dtype=bool), 10).names)
    names = table.pruned(np.arange(20) < 19, 10).names
    assert "U:POS=NOUN" in names
    assert "U:POS=VERB" not in names


def test_a_corpus_without_feats_is_told_what_it_lacks():
    corpus = corpus_of("a/NOUN/0/root")
    notes = missing_features(corpus, own_features(corpus))
    assert len(notes) == 2
    assert "no FEATS" in notes[0]
    assert "no SYNCRETIC" in notes[1]


def test_too_many_features_are_refused():
    corpus = corpus_of(*[f"a/X/0/root/Id={n}" for n in range(5000)])
    with pytest.raises(LingblameError, match="past the limit of 4,096"):
        extract_features(corpus, Vocabulary(count_forms(corpus), {}, "", ""))
