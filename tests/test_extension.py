"""A task and a family of features, each defined in one place outside the package, get everything."""

import io
import sys
from types import SimpleNamespace

import numpy as np
import pytest

import lingblame
from lingblame.core.family import Cause, ColumnUse, TokenFamily, WordColumn
from lingblame.core.items import Evaluation, Items, per_sentence
from lingblame.core.metric import ratio_metric
from lingblame.core.scale import Scale
from lingblame.core.task import Task, Wording
from lingblame.features.registry import TOKEN_FAMILIES
from lingblame.formats.text import read_text
from lingblame.formats.treebanks import read_words
from lingblame.support.arrays import strings
from lingblame.tasks.registry import TASKS
from support.workspace import EXAMPLES


def evaluate(gold, output, options):
    written = strings(" ".join(output.text().lines).split())
    wrong, everything = written != gold.form, np.ones(len(gold), dtype=bool)
    return Evaluation(
        Items.of(wrong * 1.0), {"typos": per_sentence(gold, wrong, everything)}, gold.form, {"label": written}
    )


COPYING = Task(
    name="copying",
    wording=Wording("copying by hand", "it is miscopied"),
    scale=Scale("typos per 100 words"),
    metrics=(
        ratio_metric("typos", "typos per 100 words", {"wrong": 100}, {"gold": 1}, higher_is_better=False),
    ),
    read_gold=lambda files, outputs, options: read_words(files[0].read()),
    read_train=lambda file, options: read_words(file.read()),
    evaluate=evaluate,
)


def place_in_sentence(context):
    place = strings(["later", "second"])[(context.words.position == 2) * 1]
    return {"place": WordColumn(place, ColumnUse("place in the sentence", True, Cause("place", "the place")))}


PLACE = TokenFamily("place", place_in_sentence)


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    gold = EXAMPLES / "udp/gold.conllu"
    words, random = read_words(read_text(gold)), np.random.default_rng(0)
    rates = {"careful": 0.03, "sloppy": np.where(words.position == 2, 0.8, 0.05)}
    copies = {
        name: io.StringIO(" ".join(np.where(random.random(len(words)) < rate, "oops", words.form)))
        for name, rate in rates.items()
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(sys.modules, "copying", SimpleNamespace(TASK=COPYING))
        patch.setitem(TASKS, "copying", "copying")
        TOKEN_FAMILIES.append(PLACE)
        try:
            return lingblame.analyze(gold, copies, tmp_path_factory.mktemp("copying"), task="copying")
        finally:
            TOKEN_FAMILIES.remove(PLACE)


def test_scores_have_intervals_and_fewer_typos_rank_first(results):
    counted = results.sql(
        "SELECT system, 100 * avg(is_error::INT) AS typos FROM words GROUP BY ALL ORDER BY ALL"
    )
    scores = results.sql("FROM intervals WHERE statistic = 'typos' ORDER BY system")
    assert scores.value.tolist() == pytest.approx(counted.typos.tolist())
    assert ((scores.low < scores.value) & (scores.value < scores.high)).all()
    ranking = results.sql("SELECT system, place, rank FROM ranking WHERE metric = 'typos'")
    assert ranking.values.tolist() == [["careful", 1, 1], ["sloppy", 2, 2]]


def test_the_family_gives_a_column_a_slice_and_a_cause_that_is_not_morphology(results):
    assert results.sql("SELECT DISTINCT position FROM words WHERE place = 'second'").position.item() == 2
    assert "place=second" in set(results.sql("FROM slices WHERE system = 'sloppy'").slice)
    costs = (
        results.sql("FROM budget WHERE system = 'sloppy' AND kind = 'estimated'").set_index("cause").points
    )
    assert costs.idxmax() == "place"
    assert not results.feature_counts.feature.str.contains("place").any()


def test_the_report_speaks_in_the_tasks_words(results):
    page = (results.path.parent / "index.html").read_text().lower()
    assert [text for text in ("copying by hand", "typos per 100 words", "sloppy") if text not in page] == []
