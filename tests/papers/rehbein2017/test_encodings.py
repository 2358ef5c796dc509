"""Each rule on a sentence that shows it."""

import pytest

from lingblame.formats.conllu import format_conllu, parse_conllu
from lingblame.formats.text import Text
from lingblame.papers.rehbein2017.schemes.encodings import convert, convert_back
from lingblame.support.errors import LingblameError
from support.samples import corpus_of

# Encoding, version of UD, the UD tree, and the converted arcs.
CASES = {
    "only the adposition and its noun move": (
        "prep",
        2,
        "sat/VERB/0/root on/ADP/4/case the/DET/4/det mat/NOUN/1/obl:loc",
        "0/root 1/obl:loc 4/det 2/case",
    ),
    "the outermost adposition rises": (
        "prep",
        2,
        "from/ADP/3/case under/ADP/3/case beds/NOUN/0/root",
        "0/root 3/case 1/case",
    ),
    "a fixed part stays with the adposition": (
        "prep",
        1,
        "because/ADP/3/case of/ADP/1/mwe rain/NOUN/0/root",
        "0/root 1/mwe 1/case",
    ),
    "an adposition keeps its own adposition": (
        "prep",
        1,
        "up/ADP/3/case just/ADV/3/advmod to/ADP/4/case ten/NUM/0/root",
        "3/case 3/advmod 0/root 3/case",
    ),
    "a Chinese stem is no adposition": (
        "prep",
        1,
        "stem/NOUN/2/case:suff suffix/PART/0/root in/ADP/2/case",
        "2/case:suff 3/case 0/root",
    ),
    "the copula takes the clause": (
        "cop",
        2,
        "she/PRON/5/nsubj will/AUX/5/aux be/AUX/5/cop the/DET/5/det boss/NOUN/0/root ./PUNCT/5/punct",
        "3/nsubj 3/aux 0/root 5/det 3/cop 3/punct",
    ),
    "a second copula stays with the predicate": (
        "cop",
        2,
        "is/AUX/3/cop being/AUX/3/cop kind/ADJ/0/root",
        "0/root 3/cop 1/cop",
    ),
    "a UD 1 chain": (
        "coord",
        1,
        "a/NOUN/0/root ,/PUNCT/1/punct b/NOUN/1/conj ,/PUNCT/1/punct and/CONJ/1/cc c/NOUN/1/conj",
        "0/root 1/punct 1/conj 3/punct 3/cc 5/conj",
    ),
    "a UD 2 chain": (
        "coord",
        2,
        "a/NOUN/0/root ,/PUNCT/3/punct b/NOUN/1/conj ,/PUNCT/6/punct and/CCONJ/6/cc c/NOUN/1/conj",
        "0/root 3/punct 1/conj 5/punct 3/cc 5/conj",
    ),
    "a head-final chain": (
        "coord",
        1,
        "a/NOUN/4/conj b/NOUN/4/conj ve/CONJ/4/cc c/NOUN/0/root",
        "2/conj 3/conj 4/cc 0/root",
    ),
    "conjunctions outside the conjuncts stay": (
        "coord",
        2,
        "either/CCONJ/2/cc:preconj a/NOUN/0/root or/CCONJ/4/cc b/NOUN/2/conj",
        "2/cc:preconj 0/root 2/cc 3/conj",
    ),
    "coordinated conjunctions": (
        "coord",
        2,
        "a/NOUN/0/root and/CCONJ/4/cc or/CCONJ/2/conj b/NOUN/1/conj",
        "0/root 1/cc 2/conj 2/conj",
    ),
    "an inner coordination in the middle": (
        "coord",
        2,
        "a/NOUN/0/root b/NOUN/1/conj and/CCONJ/4/cc c/NOUN/2/conj d/NOUN/1/conj",
        "0/root 1/conj 2/cc 3/conj 2/conj",
    ),
    "an inner coordination with a dependent after it": (
        "coord",
        2,
        "sat/VERB/0/root cut/VERB/1/conj and/CCONJ/4/cc ate/VERB/2/conj it/PRON/2/obj",
        "0/root 1/conj 2/cc 3/conj 2/obj",
    ),
    "an inner coordination with a shared subject": (
        "coord",
        1,
        "go/VERB/0/root or/CONJ/1/cc we/PRON/4/nsubj sit/VERB/1/conj and/CONJ/4/cc wait/VERB/4/conj",
        "0/root 1/cc 4/nsubj 2/conj 4/cc 5/conj",
    ),
    "all three": (
        "c-p-c",
        2,
        "it/PRON/4/nsubj is/AUX/4/cop in/ADP/4/case a/NOUN/0/root or/CCONJ/7/cc on/ADP/7/case b/NOUN/4/conj",
        "2/nsubj 0/root 2/cop 3/case 2/cc 5/conj 6/case",
    ),
}


def arcs(corpus):
    return " ".join(f"{head}/{relation}" for head, relation in zip(corpus.head, corpus.relation, strict=True))


@pytest.mark.parametrize(("encoding", "version", "sentence", "converted"), CASES.values(), ids=CASES)
def test_forth_and_back(encoding, version, sentence, converted):
    corpus = corpus_of("first/X/0/root", sentence)
    forth = convert(corpus, encoding, version)
    assert arcs(forth) == f"0/root {converted}"
    assert arcs(convert_back(forth, encoding, version)) == arcs(corpus)


def test_only_heads_and_relations_are_rewritten():
    template = (
        "# sent_id = 1\n# a  plain comment\n"
        "1-2\tim\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No\n"
        "1\tin\tin\tADP\tAPPR\t_\t{}\t3:case\tGloss=x=y\n"
        "2\tdem\tder\tDET\tART\tCase=Dat\t3\tdet\t3:det\t_\n"
        "2.1\tist\tsein\tAUX\t_\t_\t_\t_\t3:cop\t_\n"
        "3\tHaus\tHaus\tNOUN\tNN\t_\t{}\t0:root\t_\n\n"
    )
    corpus = parse_conllu(Text.of(template.format("3\tcase", "0\troot")))
    assert format_conllu(convert(corpus, "c-p-c", 2)) == template.format("0\troot", "1\tcase")


def test_the_way_back_leaves_an_adposition_that_a_parser_did_not_raise():
    corpus = corpus_of("in/ADP/2/case town/NOUN/0/root")
    assert arcs(convert_back(corpus, "prep", 2)) == arcs(corpus)


def test_the_way_back_converts_under_each_root_and_leaves_cycles():
    corpus = corpus_of("in/ADP/0/root a/NOUN/1/case on/ADP/0/root b/NOUN/3/case at/ADP/6/case c/X/5/case")
    assert arcs(convert_back(corpus, "c-p-c", 2)) == "2/case 0/root 4/case 0/root 6/case 5/case"


@pytest.mark.parametrize(
    ("function", "sentence", "version", "message"),
    [
        (convert, "in/ADP/0/root town/NOUN/1/pobj", 2, r"line 2: 50% .* not UD's \(pobj\)"),
        (convert, "in/ADP/2/case town/NOUN/1/nmod", 2, "cycle"),
        (convert, "town/NOUN/0/root", 3, "must be 1 or 2"),
        (convert_back, "town/NOUN/_/root", 2, "HEAD is missing"),
        (convert_back, "town/NOUN/2/root", 2, "past the last word"),
    ],
)
def test_bad_input_is_refused(function, sentence, version, message):
    with pytest.raises(LingblameError, match=message):
        function(corpus_of(sentence), "prep", version)
