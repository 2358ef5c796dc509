import math
from collections import Counter
from itertools import product

import pytest

from lingblame.features.language import annotated_mfe, mfe
from lingblame.formats.conllu import read_conllu
from lingblame.support.errors import LingblameError
from support.mirror import expected, mirror_path, ud
from support.samples import corpus_of

LANGUAGES = {
    "af": "afr",
    "br": "bre",
    "ga": "gle",
    "hsb": "hsb",
    "hu": "hun",
    "kk": "kaz",
    "tr": "tur",
    "ug": "uig",
}


def words(*feats, upos="NOUN"):
    return " ".join(f"w/{upos}/0/root/{bundle}" for bundle in feats)


def sample_entropy(bundles):
    annotated = [bundle for bundle in bundles if bundle != "_"]
    counts = Counter(pair for bundle in annotated for pair in set(bundle.split("|")))
    return -sum(count / len(annotated) * math.log2(count / len(annotated)) for count in counts.values())


def test_the_mean_is_that_over_all_possible_samples():
    bundles = ["Case=Nom|Number=Sing", "Case=Gen|Number=Sing", "Case=Gen|Case=Gen|Case=Dat", "_"]
    exact = sum(map(sample_entropy, product(bundles, repeat=3))) / len(bundles) ** 3
    corpus = corpus_of(words(*bundles), words("NumType=Card", upos="NUM"), words("A=B", upos="PUNCT"))
    assert mfe(corpus, 0, sample_size=3, draws=40_000) == pytest.approx(exact, abs=0.01)


@pytest.mark.parametrize(
    "sentence", [words("_", "_"), words("Case=Nom", "_"), words("A=B", "A=C", upos="NUM")]
)
def test_without_variation_it_is_zero(sentence):
    assert str(mfe(corpus_of(sentence), 0)) == "0.0"


def test_the_seed_decides_the_draws():
    corpus = corpus_of(words("Case=Nom", "Case=Gen", "Case=Dat"))
    assert mfe(corpus, 1) == mfe(corpus, 1) != mfe(corpus, 2)


def test_an_empty_sample_is_refused():
    with pytest.raises(LingblameError, match="at least 1"):
        mfe(corpus_of(words("_")), 0, sample_size=0)


@pytest.mark.parametrize("language", LANGUAGES)
def test_calibration_against_table_5(language):
    """The sample size was fitted to these languages, so this guards the calibration and proves no more."""
    published = expected("bollmann_table5").query("task == 'udp'").set_index("language")["mfe"]
    folder = mirror_path("ud/r2.5")
    path = next(
        path for split in ("train", "test") for path in folder.glob(f"*/{language}_*-ud-{split}.conllu*")
    )
    assert mfe(read_conllu(path), 0) == pytest.approx(published[LANGUAGES[language]], abs=0.12)


def test_files_without_inflection_do_not_count_as_simple():
    annotated = corpus_of(words("Case=Nom", "Case=Gen", "_"))
    bare = corpus_of(words("_", "_", "Polarity=Neg", "NumType=Card"))
    assert annotated_mfe([bare, annotated], 0, 3) == mfe(annotated, 0, 3) > mfe(corpus_of(words("_")), 0, 3)
    assert mfe(bare, 0) > 0
    assert annotated_mfe([bare], 0, 20) is None


@pytest.mark.parametrize(("treebank", "is_known"), [("pcm_nsc", False), ("vi_vtb", False), ("th_pud", True)])
def test_real_treebanks_without_feats_have_no_annotated_mfe(treebank, is_known):
    assert (annotated_mfe([ud("r2.5", treebank, "test")], 0, 20) is not None) == is_known
