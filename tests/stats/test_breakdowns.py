from dataclasses import replace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from lingblame.analysis.scores.breakdowns import tables_by_output
from lingblame.analysis.scores.confusions import hard_tokens
from lingblame.formats.conllu import format_conllu
from lingblame.formats.trees import depth_and_projectivity
from lingblame.tasks import udp
from support.evaluated import diagnosis_of
from support.samples import conllu_text, corpus_of

GOLD = corpus_of("A/DET/2/det talk/NOUN/3/nsubj:x began/VERB/0/root on/ADP/5/case cats/NOUN/2/nmod")
OUTPUT = corpus_of("A/DET/3/det talk/NOUN/3/nsubj began/VERB/0/root on/ADP/5/mark cats/NOUN/3/obl")


def judge(output):
    return udp.compare(GOLD, output, udp.ParsingOptions())


def tables():
    train = conllu_text("a/DET/2/det talk/NOUN/0/root on/ADP/2/case")
    return tables_by_output(diagnosis_of(format_conllu(GOLD), {"a": format_conllu(OUTPUT)}, train=train))["a"]


def test_breakdowns_of_one_sentence():
    found = tables()["breakdowns"].set_index(["dimension", "value"])

    def counts(dimension):
        return {row.Index: (row.tokens, row.errors) for row in found.loc[dimension].itertuples()}

    kinds = found[["head_only_errors", "label_only_errors", "head_and_label_errors"]].loc["relation"]
    assert kinds.loc[["det", "case", "nmod"]].to_numpy().tolist() == np.eye(3).tolist()
    assert counts("arc_length") == {"root": (1, 0), "1": (3, 2), "2": (0, 0), "3": (1, 1)}
    assert found.predicted["arc_length"].to_dict() == {"root": 1, "1": 2, "2": 2, "3": 0}
    assert found.precision["arc_length", "1"] == 0.5
    assert counts("direction") == {"root": (1, 0), "head-initial": (1, 1), "head-final": (3, 2)}
    assert counts("depth") == {"1": (1, 0), "2": (1, 0), "3": (2, 2), "4": (1, 1)}
    assert counts("projectivity") == {"non-projective": (1, 1), "projective": (4, 2)}
    assert counts("sentence_length") == {"1-10": (5, 3)}
    assert counts("vocabulary") == {"unseen": (3, 2), "seen": (2, 1)}
    assert counts("relation")["obl"] == (0, 0)


def test_confusions():
    found = tables()["confusions"]
    assert found[["label", "predicted_label", "tokens", "right_heads"]].to_numpy().tolist() == [
        ["case", "mark", 1, 1],
        ["det", "det", 1, 0],
        ["nmod", "obl", 1, 0],
        ["nsubj", "nsubj", 1, 1],
        ["root", "root", 1, 1],
    ]


def test_hard_tokens_need_three_systems_and_name_the_consensus():
    other = replace(OUTPUT, head=np.array([2, 3, 0, 5, 1]))
    outputs = [judge(each) for each in (other, OUTPUT, OUTPUT)]
    assert hard_tokens(GOLD, outputs).loc[:, :"consensus"].to_numpy().tolist() == [
        [1, 4, 3, 3, 5, "mark", 3],
        [1, 5, 3, 3, 3, "obl", 2],
    ]
    assert hard_tokens(GOLD, outputs[:2]).empty


@st.composite
def heads(draw):
    """A tree, or several, in any word order."""
    order = [0, *draw(st.permutations(range(1, draw(st.integers(1, 9)) + 1)))]
    head = {word: order[draw(st.integers(0, place))] for place, word in enumerate(order[1:])}
    return [head[word] for word in sorted(head)]


@given(st.lists(heads(), min_size=1, max_size=3))
def test_depth_and_projectivity_follow_their_definitions(sentences):
    expected = []
    for head in sentences:

        def ancestors(word, head=head):
            return [head[word - 1], *ancestors(head[word - 1])] if word else []

        for word, own in enumerate(head, 1):
            between = range(min(word, own) + 1, max(word, own))
            expected.append((len(ancestors(word)), all(own in ancestors(each) for each in between)))
    corpus = corpus_of(*(" ".join(f"w/X/{each}/dep" for each in head) for head in sentences))
    assert list(zip(*depth_and_projectivity(corpus), strict=True)) == expected
