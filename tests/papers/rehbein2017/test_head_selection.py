from dataclasses import replace

import numpy as np
import pytest

from lingblame.formats.trees import tree_warning
from lingblame.papers.rehbein2017.parsers.settings import HeadSelectionSettings
from lingblame.papers.rehbein2017.parsers.training import train_parser
from lingblame.support.arrays import strings
from support.samples import corpus_of
from support.toy_treebank import las, toy_treebank, without_trees

torch = pytest.importorskip("torch")

TRAIN, DEV, TEST = toy_treebank(100, seed=1), toy_treebank(20, seed=2), toy_treebank(40, seed=3)
SMALL = HeadSelectionSettings(epochs=4, hidden=32, layers=1)


@pytest.fixture(scope="module")
def parser():
    return train_parser(SMALL, TRAIN, DEV, seed=1)


def weights(parser):
    return torch.cat([parameter.flatten() for parameter in parser.network.parameters()])


def test_it_learns_from_words_as_well_as_tags(parser):
    assert las(TEST, parser.parse(TEST)) > 98


def test_it_reads_only_forms_and_upos(parser):
    other = strings(["Other=Yes"] * len(TEST))
    bare = replace(without_trees(TEST), lemma=other, xpos=other, feats=other)
    assert las(parser.parse(TEST), parser.parse(bare)) == 100


def test_unseen_input_gets_trees_whatever_its_company(parser):
    odd = corpus_of("hm/INTJ/_/_", " ".join(["v1/VERB/_/_"] * 150), "?/PUNCT/_/_ of/ADP/_/_ new/X/_/_")
    parsed = parser.parse(odd)
    assert tree_warning(parsed, root_label="root") is None
    assert np.sum(parsed.relation == "root") == odd.sentence_count
    assert las(parsed.select([2]), parser.parse(odd.select([2]))) == 100


@pytest.mark.skipif(torch.cuda.is_available(), reason="sums on a GPU have no fixed order")
def test_the_seed_alone_decides_the_weights():
    brief = SMALL.model_copy(update={"epochs": 1})
    threads = torch.get_num_threads()
    first = train_parser(brief, DEV, DEV, seed=1)
    try:
        torch.set_num_threads(threads + 1)
        state = torch.manual_seed(99).get_state()
        again = train_parser(brief, DEV, DEV, seed=1)
        assert torch.get_num_threads() == threads + 1
        assert torch.equal(torch.get_rng_state(), state)
    finally:
        torch.set_num_threads(threads)
    assert torch.equal(weights(first), weights(again))
    assert not torch.equal(weights(first), weights(train_parser(brief, DEV, DEV, seed=2)))


def test_one_word_is_enough_to_train_on():
    word, steps = corpus_of("go/VERB/0/root"), []
    parser = train_parser(SMALL, word, word, seed=1, progress=lambda *step: steps.append(step))
    assert steps == [(1, 4), (2, 4), (3, 4), (4, 4)]
    assert np.sum(parser.parse(TEST).head == 0) == TEST.sentence_count
