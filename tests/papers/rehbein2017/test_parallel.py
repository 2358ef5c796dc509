"""Matching the sentences of a parallel annotation."""

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lingblame.formats.text import Text, read_text
from lingblame.formats.treebanks import read_treebank
from lingblame.papers.rehbein2017.own import twins
from lingblame.support.errors import LingblameError
from support.mirror import mirror_path
from support.samples import conllu_text


def treebank(name, *sentences):
    """Each sentence is `words|label` or `sent_id:words|label`. The label tells the trees apart."""
    blocks = []
    for sentence in sentences:
        sent_id, _, rest = sentence.rpartition(":")
        forms, _, label = rest.partition("|")
        words = " ".join(f"{form}/X/{head}/{label or 'dep'}" for head, form in enumerate(forms.split()))
        blocks.append((f"# sent_id = {sent_id}\n" if sent_id else "") + conllu_text(words))
    return read_treebank(Text.of("".join(blocks), name))


def labels(corpora):
    return [label for corpus in corpora for label in corpus.relation[corpus.starts[:-1]]]


def test_ids_match_across_order_and_files():
    ours = [treebank("train", "a:yes", "b:we go"), treebank("test", "c:yes")]
    theirs = [treebank("one", "c:yes|C"), treebank("two", "b:we go|B", "a:yes|A")]
    assert labels(twins(ours, theirs)) == ["A", "B", "C"]


def test_ids_that_agree_by_chance_give_way_to_the_words():
    ours = [treebank("train", "1:we go", "2:stop"), treebank("test", "1:oh no")]
    assert labels(twins(ours, [treebank("all", "1:oh no|C", "2:we go|A", "3:stop|B")])) == ["A", "B", "C"]


def test_a_repeated_sentence_goes_with_its_neighbours():
    ours = [treebank("train", "yes", "we go", "yes"), treebank("test", "yes", "stop")]
    theirs = [treebank("all", "yes|D", "stop|E", "yes|A", "we go|B", "yes|C")]
    assert labels(twins(ours, theirs)) == list("ABCDE")


@settings(max_examples=40)
@given(st.lists(st.sampled_from(["yes", "no", "we go"]), min_size=1, max_size=12), st.integers(1, 12))
def test_files_in_the_same_order_match_whatever_repeats(sentences, cut):
    ours = [treebank("part", *part) for part in (sentences[:cut], sentences[cut:]) if part]
    theirs = treebank("all", *(f"{each}|L{place}" for place, each in enumerate(sentences)))
    assert labels(twins(ours, [theirs])) == labels([theirs])


def test_multiword_tokens_may_differ():
    plain = conllu_text("de/X/0/root le/X/1/dep")
    joined = "1-2\tdu" + "\t_" * 8 + "\n" + conllu_text("de/X/2/case le/X/0/root")
    (twin,) = twins([read_treebank(Text.of(plain))], [read_treebank(Text.of(joined))])
    assert (twin.head.tolist(), list(twin.multiwords)) == ([2, 0], [])


@pytest.mark.parametrize(
    ("ours", "theirs", "message"),
    [
        (["a:hi", "b:we go"], ["b:we went", "a:hi"], "sud, line 3: has 'went' as word 2 of the sentence b, "),
        (["hi", "we go"], ["hi", "we"], "sud, line 3: has no word as word 2, where ud, line 4, has 'go'"),
        (["hi", "b:we go"], ["hi"], r"ud, line 4: the sentence 'we go' \(sent_id b\) is missing from sud"),
        (["hi"], ["hi", "we go"], "sud, line 3: the sentence 'we go' is not in the treebank"),
        (["a", "yes", "b", "yes", "c"], ["c", "b", "a", "x", "yes|A", "yes|B"], "with different trees"),
    ],
)
def test_the_first_difference_is_named(ours, theirs, message):
    with pytest.raises(LingblameError, match=message):
        twins([treebank("ud", *ours)], [treebank("sud", *theirs)])


def test_the_published_twins_share_the_counted_heads():
    folder = mirror_path("sud")
    for row in pd.read_csv(folder / "expected.tsv", sep="\t").itertuples():
        ud, sud = (
            [read_treebank(read_text(path)) for path in sorted(folder.glob(f"{row.treebank}-{scheme}-*"))]
            for scheme in ("ud", "sud")
        )
        same = sum((one.head == other.head).sum() for one, other in zip(ud, twins(ud, sud), strict=True))
        assert round(100 * same / row.words, 2) == row.same_head_pct
