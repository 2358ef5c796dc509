import pytest

from lingblame.papers.rehbein2017.schemes.encodings import convert, detect_version, require_ud
from support.samples import corpus_of

UD1_COORDINATION = "in/ADP/2/case a/NOUN/0/root or/X/2/cc on/ADP/5/case b/NOUN/2/conj"
UD2_COORDINATION = "in/ADP/2/case a/NOUN/0/root or/X/5/cc on/ADP/5/case b/NOUN/2/conj"


@pytest.mark.parametrize(
    ("sentences", "version"),
    [
        (["eat/VERB/0/root it/PRON/1/dobj"], 1),
        (["eat/VERB/0/root it/PRON/1/obj"], 2),
        (["but/CONJ/2/cc go/VERB/0/root"], 1),
        (["but/CCONJ/2/cc go/VERB/0/root"], 2),
        (["but/X/2/cc go/VERB/0/root"], None),
        ([UD1_COORDINATION, UD2_COORDINATION], None),
        ([UD1_COORDINATION, *[UD2_COORDINATION] * 9], 2),
    ],
)
def test_signs_of_a_version(sentences, version):
    assert detect_version(corpus_of(*sentences)) == version


@pytest.mark.parametrize(("sentence", "version"), [(UD1_COORDINATION, 1), (UD2_COORDINATION, 2)])
def test_conjunctions_tell_the_version_until_they_are_chained(sentence, version):
    corpus = corpus_of(sentence)
    assert detect_version(corpus) == version
    assert detect_version(convert(corpus, "prep", version)) == version
    assert detect_version(convert(corpus, "coord", version)) is None
    assert detect_version(convert(corpus, "c-p-c", version)) is None


def test_a_stray_label_is_no_other_scheme():
    require_ud(corpus_of("go/VERB/0/root on/ADP/1/prt", *["go/VERB/0/root"] * 200))
