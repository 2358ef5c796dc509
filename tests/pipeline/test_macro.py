"""Averages over corpora: only a missing submission scores 0, and a parser's seeds are one system."""

import pytest

from support.workspace import make_workspace, run_in_process

PARAMS = """\
corpora:
  all:
    members:
      one:
        language: qaa
        train: examples/treebank.conllu
        gold: examples/udp/gold.conllu
        max_train_sentences: 8
        encodings: [prep]
        systems: {a: examples/udp/system-a.conllu, b: examples/udp/system-b.conllu}
      two:
        language: qaa
        train: examples/treebank.conllu
        gold: examples/udp/gold.conllu
        max_train_sentences: 4
        systems: {a: examples/udp/system-b.conllu}
parsers:
  transition: {epochs: 1, beam: 1, seeds: 2}
classifier: {trees: 2}
diagnosis: {permutations: 1, resamples: 200}
"""


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = make_workspace(tmp_path_factory.mktemp("macro"), PARAMS)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        return run_in_process(folder)


def las(results, view, where="scope = 'all'"):
    return results.sql(f"FROM {view} WHERE metric = 'las' AND {where}").set_index("system")


def own_scores(results):
    return results.sql("FROM ranking WHERE metric = 'las'").set_index(["corpus", "system"]).score


def test_a_run_that_was_never_planned_is_not_a_zero(results):
    macro, own = las(results, "study_ranking"), own_scores(results)
    converted = macro.loc["transition_prep"]
    assert converted.score == pytest.approx(own["one", "transition_prep"])
    assert (converted.corpora, converted.missing) == (1, 0)
    assert macro.place.isna().to_dict() == {
        "a": False,
        "b": False,
        "transition": False,
        "transition_prep": True,
    }
    assert "transition_prep" not in set(las(results, "study_comparisons").index)


def test_a_missing_submission_is(results):
    missing = las(results, "study_ranking").loc["b"]
    assert (missing.score, missing.missing) == (pytest.approx(own_scores(results)["one", "b"] / 2), 1)


def test_seeds_are_averaged(results):
    seeds = results.sql("SELECT value FROM scores WHERE metric = 'las' AND run_of = 'transition'")
    assert len(seeds) == 4
    assert seeds.to_numpy().std() > 0
    assert las(results, "study_ranking").score["transition"] == pytest.approx(seeds.to_numpy().mean())


def test_all_systems_are_ranked_on_the_corpora_that_they_share(results):
    shared, one = las(results, "study_ranking", "scope = 'shared'"), las(results, "ranking", "corpus = 'one'")
    assert shared.score.to_dict() == pytest.approx(one.score.to_dict())
    assert shared.place.to_dict() == one.place.to_dict()
