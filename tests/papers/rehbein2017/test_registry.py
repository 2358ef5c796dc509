import subprocess
import sys

import pytest
from pydantic import TypeAdapter, ValidationError

from lingblame.papers.rehbein2017.parsers.settings import (
    HeadSelectionSettings,
    ParserSettings,
    TransitionSettings,
)
from lingblame.papers.rehbein2017.parsers.training import MODULES, train_parser
from lingblame.support.errors import LingblameError
from support.samples import corpus_of

SETTINGS = TypeAdapter(ParserSettings)


def test_every_kind_of_settings_has_a_module():
    assert set(SETTINGS.json_schema()["discriminator"]["mapping"]) == set(MODULES)


def test_the_kind_picks_the_settings():
    assert SETTINGS.validate_python({"kind": "transition", "beam": 2}) == TransitionSettings(beam=2)


@pytest.mark.parametrize(
    "values",
    [
        {"kind": "transition", "beam": 0},
        {"kind": "transition", "epochs": True},
        {"kind": "graph", "beam": 4},
        {"kind": "command"},
        {"kind": "malt"},
    ],
)
def test_wrong_settings_are_refused(values):
    with pytest.raises(ValidationError):
        SETTINGS.validate_python(values)


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.delitem(sys.modules, MODULES["head-selection"], raising=False)
    corpus = corpus_of("Go/VERB/0/root")
    with pytest.raises(LingblameError, match=r"lingblame\[neural\]"):
        train_parser(HeadSelectionSettings(), corpus, corpus, 0)


def test_the_registry_loads_no_parser():
    script = f"import sys, {train_parser.__module__}; print(sorted({{'numba', 'torch'}} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
