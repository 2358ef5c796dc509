"""What holds for any tree with any labels."""

from collections import Counter

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from lingblame.formats import ud as relations
from lingblame.formats.conllu import format_conllu, parse_conllu
from lingblame.formats.text import Text
from lingblame.formats.trees import require_heads
from lingblame.papers.rehbein2017.schemes.encodings import convert, convert_back, detect_version
from lingblame.papers.rehbein2017.schemes.names import ALL_ENCODINGS
from support.samples import corpus_of

UD_LABELS = ["conj", "cc", "case", "cop", "punct", "conj", "cc", "case:gen", "nsubj", "nmod", "det", "fixed"]
ANY_LABELS = [*UD_LABELS, "root", "pobj", "_"]
TAGS = ["NOUN", "VERB", "ADP", "AUX", "CCONJ", "PUNCT"]
ENCODINGS = st.sampled_from(ALL_ENCODINGS[1:])
VERSIONS = st.sampled_from([1, 2])


@st.composite
def sentences(draw, labels, *, tree):
    # Hypothesis favours small, even choices, which seldom put several constructions into one sentence.
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    size = draw(st.integers(1, 16))
    order = random.permutation(size) + 1
    heads = {
        word: (random.choice(order[: rank // 2 + 1]) if rank else 0) if tree else random.integers(size + 1)
        for rank, word in enumerate(order)
    }
    return " ".join(
        f"w{word}/{random.choice(TAGS)}/{head}/{random.choice(labels) if head else 'root'}/N={word}"
        for word, head in sorted(heads.items())
    )


def corpora(labels, *, tree=True):
    return st.lists(sentences(labels, tree=tree), min_size=1, max_size=6).map(lambda some: corpus_of(*some))


def assert_trees(corpus):
    require_heads(corpus)
    assert not corpus.on_cycle.any()
    assert corpus.sentence[corpus.head == 0].tolist() == list(range(corpus.sentence_count))
    assert set(corpus.relation[corpus.head == 0]) == {"root"}


def cnc_tokens(corpus):
    return sum(label not in {*relations.FUNCTION, "punct"} for label in corpus.base_relation)


def other_columns(text):
    return [cells[:6] + cells[8:] for cells in (line.split("\t") for line in text.split("\n"))]


@settings(max_examples=300)
@given(corpora(UD_LABELS), ENCODINGS, VERSIONS)
def test_a_conversion_gives_trees_with_the_same_labels(corpus, encoding, version):
    converted = convert(corpus, encoding, version)
    assert_trees(converted)
    assert cnc_tokens(converted) == cnc_tokens(corpus)
    for words in corpus.sentences():
        assert Counter(converted.relation[words]) == Counter(corpus.relation[words])


@given(corpora(UD_LABELS), ENCODINGS, VERSIONS)
def test_other_columns_and_comments_are_unchanged(corpus, encoding, version):
    text = "# sent_id = a\n" + format_conllu(corpus).replace("\t_\t_\n", "\t0:root\tKey=a b\n")
    converted = convert(parse_conllu(Text.of(text)), encoding, version)
    assert other_columns(format_conllu(converted)) == other_columns(text)
    assert other_columns(format_conllu(convert_back(converted, encoding, version))) == other_columns(text)


@settings(max_examples=300)
@given(corpora(ANY_LABELS), ENCODINGS, VERSIONS)
def test_the_way_back_turns_any_tree_into_a_tree(corpus, encoding, version):
    assert_trees(convert_back(corpus, encoding, version))


@given(corpora(ANY_LABELS, tree=False), ENCODINGS, VERSIONS)
def test_the_way_back_adds_no_root_and_no_cycle(corpus, encoding, version):
    restored = convert_back(corpus, encoding, version)
    require_heads(restored)
    assert np.array_equal(restored.on_cycle, corpus.on_cycle)
    assert np.array_equal(restored.sentence[restored.head == 0], corpus.sentence[corpus.head == 0])
    assert detect_version(corpus) in (1, 2, None)


@given(corpora(UD_LABELS), ENCODINGS, VERSIONS)
def test_a_sentence_converts_alike_in_any_company(corpus, encoding, version):
    last = [corpus.sentence_count - 1]
    for function in (convert, convert_back):
        alone = function(corpus.select(last), encoding, version)
        assert np.array_equal(alone.head, function(corpus, encoding, version).select(last).head)
