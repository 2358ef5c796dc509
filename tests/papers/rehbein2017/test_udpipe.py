from dataclasses import replace

import numpy as np
import pytest
from pydantic import ValidationError

from lingblame.papers.rehbein2017.parsers.settings import UdpipeSettings
from lingblame.papers.rehbein2017.parsers.training import train_parser
from lingblame.support.errors import LingblameError
from support.toy_treebank import las, toy_treebank, without_trees

pytest.importorskip("ufal.udpipe")

TRAIN, DEV, TEST = toy_treebank(200, seed=1), toy_treebank(20, seed=2), toy_treebank(40, seed=3)
TINY = UdpipeSettings(options="iterations=3;hidden_layer=30;embedding_form=10;embedding_feats=0")


def test_it_trains_quietly_and_ignores_the_trees_of_its_input(capfd):
    steps = []
    parser = train_parser(TINY, TRAIN, DEV, seed=1, progress=lambda *step: steps.append(step))
    parsed = parser.parse(without_trees(TEST))
    assert las(TEST, parsed) > 90
    assert las(parsed, parser.parse(replace(TEST, head=TEST.position - 1))) == 100
    assert steps == [(1, 3), (2, 3), (3, 3)]
    assert capfd.readouterr() == ("", "")


def test_the_seed_decides_the_parses():
    brief = UdpipeSettings(options="iterations=1;hidden_layer=10")
    scrambled = replace(TEST, upos=np.random.default_rng(0).permutation(TEST.upos))
    first, again, other = (train_parser(brief, DEV, DEV, seed).parse(scrambled) for seed in (1, 1, 2))
    assert las(first, again) == 100
    assert las(first, other) < 100


def test_another_scheme_may_have_several_roots_and_other_labels_for_them():
    train, test = (
        replace(
            corpus,
            head=np.where(corpus.relation == "obl:loc", 0, corpus.head),
            relation=np.where(corpus.head == 0, "pred", corpus.relation),
        )
        for corpus in (TRAIN, TEST)
    )
    assert las(test, train_parser(TINY, train, train, seed=1).parse(test)) > 95
    with pytest.raises(LingblameError, match="single root is required"):
        train_parser(UdpipeSettings(options="single_root=1"), train, train, seed=1)


def test_a_bad_value_is_reported_in_the_words_of_udpipe():
    with pytest.raises(LingblameError, match=r"(?s)exited with status 1.*iterations"):
        train_parser(UdpipeSettings(options="iterations=many"), DEV, DEV, seed=1)


@pytest.mark.parametrize("options", ["iteration=3", "iterations=3; l2=0.1", "none"])
def test_an_option_that_udpipe_would_ignore_is_refused(options):
    with pytest.raises(ValidationError, match="has no option"):
        UdpipeSettings(options=options)
