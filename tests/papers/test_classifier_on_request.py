"""`analyze` runs the classifier only when it is asked to, and says how to ask."""

import json

import pytest

import lingblame
from lingblame import LingblameError
from support.workspace import EXAMPLES


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    out = tmp_path_factory.mktemp("plain")
    return lingblame.analyze(EXAMPLES / "udp/gold.conllu", {"a": EXAMPLES / "udp/system-a.conllu"}, out)


def test_without_the_option_nothing_rests_on_the_classifier(plain):
    assert not {"morphology_gain", "importance"} & set(plain.names)
    assert "prediction" not in set(plain.findings.kind)
    figures = json.loads((plain.path.parent / "metrics.json").read_text())["gold"]["a"]
    assert figures["error_rate"] == pytest.approx(plain.error_rates.error_rate.item(), abs=1e-4)
    assert "f1_full" not in figures


@pytest.mark.parametrize(
    "ask",
    [
        lambda results: results["morphology_gain"],
        lambda results: results.sql("SELECT category FROM importance"),
        lambda results: results.plot("importance"),
    ],
)
def test_asking_for_its_tables_or_charts_names_the_option(plain, ask):
    with pytest.raises(LingblameError, match=r"--classifier.*classifier=True"):
        ask(plain)
