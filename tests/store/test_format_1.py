"""What users stored with the first release opens whole, and what they wrote against it keeps working."""

import lzma

import pytest

from lingblame import open_results
from lingblame.store.provenance import provenance_tables
from lingblame.study.params import read_study
from lingblame.study.stages import database
from support.workspace import ROOT

FIXTURES = ROOT / "tests/fixtures/format-1"


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    path = tmp_path_factory.mktemp("format-1") / "results.duckdb"
    path.write_bytes(lzma.decompress((FIXTURES / "results.duckdb.xz").read_bytes()))
    return path


def test_the_parameters_mean_what_they_meant(stored):
    today = database.plans(read_study(FIXTURES / "params.yaml"))[()].parameters
    today = {row["key"]: row["value"] for row in provenance_tables(today)["parameters"]}
    then = dict(open_results(stored).parameters.to_numpy())
    assert then["classifier.fold_by"] == "sentence"
    assert then.items() <= today.items()
