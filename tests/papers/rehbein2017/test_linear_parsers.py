"""What the transition and graph parsers both promise."""

import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from lingblame.core.corpus import NO_HEAD
from lingblame.formats.conllu import write_conllu
from lingblame.formats.trees import require_trees
from lingblame.papers.rehbein2017.parsers.linear.words import MAX_WORDS
from lingblame.papers.rehbein2017.parsers.settings import GraphSettings, TransitionSettings
from lingblame.papers.rehbein2017.parsers.training import train_parser
from lingblame.support.arrays import map_distinct, strings
from lingblame.support.errors import LingblameError
from lingblame.tasks.udp import TASK, ParsingOptions, compare
from support.mirror import ud
from support.samples import corpus_of


@pytest.fixture(scope="module", params=[TransitionSettings(), GraphSettings()], ids=lambda value: value.kind)
def settings(request):
    return request.param


@pytest.fixture(scope="module")
def toy_parser(settings):
    return trained(settings, toy_grammar(300, seed=0))


def trained(settings, corpus, seed=0):
    return train_parser(settings, corpus, corpus, seed)


def toy_grammar(sentences, seed):
    """Free word order: only case tells which noun an adjective belongs to, so arcs often cross."""
    random = np.random.default_rng(seed)
    texts = []
    for _ in range(sentences):
        words = {"verb": ("VERB", None, "root", "_")}
        for case, relation in (("Nom", "nsubj"), ("Acc", "obj"), ("Dat", "obl:arg")):
            if random.random() < 0.7:
                words[case] = ("NOUN", "verb", relation, f"Case={case}")
                if random.random() < 0.3:
                    words[f"{case} adjective"] = ("ADJ", case, "amod", f"Case={case}")
        order = [None, *random.permutation(list(words))]
        texts.append(
            " ".join(
                f"w{random.integers(500)}/{tag}/{order.index(head)}/{relation}/{feats}"
                for tag, head, relation, feats in map(words.get, order[1:])
            )
        )
    return corpus_of(*texts)


def random_trees(lengths, labels=5):
    random = np.random.default_rng(0)
    texts = []
    for length in lengths:
        order = random.permutation(length) + 1
        heads = {word: order[random.integers(rank)] if rank else 0 for rank, word in enumerate(order)}
        texts.append(
            " ".join(
                f"w{random.integers(50)}/T{random.integers(5)}/{heads[word]}/r{random.integers(labels)}"
                for word in range(1, length + 1)
            )
        )
    return corpus_of(*texts)


def arcs(corpus):
    return list(zip(corpus.head.tolist(), corpus.relation.tolist(), strict=True))


def assert_single_rooted_trees(corpus):
    require_trees(corpus)
    assert corpus.sentence[corpus.head == 0].tolist() == list(range(corpus.sentence_count))


def test_crossing_arcs_and_subtypes_are_learnt(toy_parser):
    gold = toy_grammar(200, seed=1)
    parsed = toy_parser.parse(gold)
    right = (parsed.head == gold.head) & (parsed.relation == gold.relation)
    verb = gold.position[gold.head == 0][gold.sentence]
    crosses_verb = (gold.relation == "amod") & ((gold.position - verb) * (gold.head - verb) < 0)
    assert right.mean() > 0.95
    assert right[crosses_verb].mean() > 0.8
    assert right[gold.relation == "obl:arg"].mean() > 0.95


def test_the_given_heads_and_relations_are_never_read(toy_parser):
    gold = random_trees(range(1, 25))
    bare = replace(gold, head=np.full(len(gold), NO_HEAD), relation=strings(["_"] * len(gold)))
    assert arcs(toy_parser.parse(bare)) == arcs(toy_parser.parse(gold))


def test_a_tree_does_not_depend_on_the_other_sentences(toy_parser):
    corpus = toy_grammar(30, seed=2)
    corpus = replace(corpus, feats=strings(["_"] * len(corpus)))
    alone = [arc for sentence in range(30) for arc in arcs(toy_parser.parse(corpus.select([sentence])))]
    assert alone == arcs(toy_parser.parse(corpus))


def test_unseen_tags_and_any_length_give_a_tree_whose_root_alone_is_labelled_so(toy_parser):
    parsed = toy_parser.parse(random_trees([1, 2, 3, 40, MAX_WORDS, 1]))
    assert_single_rooted_trees(parsed)
    assert np.array_equal(parsed.relation == "root", parsed.head == 0)


def test_no_sentence_gives_no_tree(toy_parser):
    assert len(toy_parser.parse(toy_grammar(1, seed=0).select([]))) == 0


def test_a_sentence_past_the_limit_is_refused(settings, toy_parser):
    corpus = random_trees([2, MAX_WORDS + 1])
    with pytest.raises(LingblameError, match="line 4: the sentence has 2,001 words"):
        toy_parser.parse(corpus)
    with pytest.raises(LingblameError, match="line 4: the sentence has 2,001 words"):
        trained(settings, corpus)


@pytest.mark.parametrize(
    "train",
    [corpus_of("Go/VERB/0/root"), random_trees([300, 5, 1], labels=150)],
    ids=["one word", "tangled trees with many labels"],
)
def test_odd_training_sets_give_trees(settings, train):
    parsed = trained(settings, train).parse(toy_grammar(10, seed=0))
    assert_single_rooted_trees(parsed)
    assert set(parsed.relation) <= set(train.relation)


def test_further_roots_hang_from_the_largest(settings):
    train = corpus_of(*["Well/INTJ/0/ROOT dogs/NOUN/3/SBJ bark/VERB/0/ROOT ./PUNCT/0/P"] * 10)
    parsed = trained(settings, train).parse(train.select([0]))
    assert arcs(parsed) == [(3, "ROOT"), (3, "SBJ"), (0, "ROOT"), (3, "P")]


@pytest.mark.parametrize(
    ("train", "cause"),
    [
        (corpus_of("a/X/2/dep b/X/1/dep"), "cycle"),
        (corpus_of("a/X/_/_"), "HEAD is missing"),
        (corpus_of("a/X/0/root").select([]), "no sentence"),
        (corpus_of(*(f"a/X/0/r{label}" for label in range(1001))), "1,001 different relations"),
    ],
    ids=["cycle", "no heads", "empty", "too many labels"],
)
def test_unusable_training_data_is_refused(settings, train, cause):
    with pytest.raises(LingblameError, match=cause):
        trained(settings, train)


def test_renaming_the_relations_changes_only_their_names(settings):
    corpus = random_trees([8] * 30)
    train, test = corpus.select(range(20)), corpus.select(range(20, 30))
    names = {"r0": "punct", "r1": "case", "r2": "root", "r3": "cop", "r4": "cc"}
    renamed = replace(train, relation=map_distinct(names.get, train.relation))
    expected = [(head, names[relation]) for head, relation in arcs(trained(settings, train).parse(test))]
    assert arcs(trained(settings, renamed).parse(test)) == expected


def test_the_seed_alone_decides_the_output_even_in_another_process(settings, tmp_path):
    corpus = random_trees([8] * 40)
    write_conllu(tmp_path / "trees.conllu", corpus)
    script = f"""
from pathlib import Path
from lingblame.formats.conllu import read_conllu
from lingblame.papers.rehbein2017.parsers import settings, training
corpus = read_conllu(Path("trees.conllu"))
train = corpus.select(range(20))
parsed = training.train_parser(settings.{settings!r}, train, train, 3).parse(corpus)
print(list(zip(parsed.head.tolist(), parsed.relation.tolist())))
"""
    same, other = (arcs(trained(settings, corpus.select(range(20)), seed).parse(corpus)) for seed in (3, 4))
    environment = os.environ | {"PYTHONHASHSEED": "12345"}
    output = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=environment, text=True)
    assert output.strip() == str(same)
    assert same != other


def test_progress_is_reported_to_the_end(settings):
    corpus, calls = toy_grammar(5, seed=0), []
    train_parser(settings, corpus, corpus, 0, lambda done, steps: calls.append((done, steps)))
    assert calls == [(epoch + 1, settings.epochs) for epoch in range(settings.epochs)]


def test_a_few_hundred_turkish_sentences_give_a_useful_parser(settings):
    train, dev = ud("r1.3", "tr", "train").select(range(500)), ud("r1.3", "tr", "dev").select(range(300))
    las = TASK.summary(compare(dev, trained(settings, train).parse(dev), ParsingOptions()))["las_no_punct"]
    assert las > 65
