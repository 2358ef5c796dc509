"""What users stored with the first release opens whole, and what they wrote against it keeps working."""

import lzma

import duckdb
import pytest

from lingblame import LingblameError, open_results
from lingblame.store.build import new_database
from lingblame.store.provenance import provenance_tables
from lingblame.study.params import read_study
from lingblame.study.stages import database
from support.workspace import ROOT

FIXTURES = ROOT / "tests/fixtures/format-1"
COLUMNS = "SELECT table_name, column_name, data_type FROM duckdb_columns() WHERE NOT internal"


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    path = tmp_path_factory.mktemp("format-1") / "results.duckdb"
    path.write_bytes(lzma.decompress((FIXTURES / "results.duckdb.xz").read_bytes()))
    return path


def test_every_table_and_view_opens_whole(stored):
    results = open_results(stored)
    sizes = {name: len(results[name]) for name in results.names}
    with duckdb.connect(stored, read_only=True) as plain:
        assert [(name,) for name in sizes] == plain.sql("SHOW TABLES").fetchall()
        stored_sizes = plain.sql("SELECT table_name, estimated_size FROM duckdb_tables()").fetchall()
    assert set(stored_sizes) < sizes.items()
    assert sizes["gain_correlations"] > 0
    query = "SELECT errors FROM error_rates WHERE corpus = 'trained' AND system = 'a'"
    assert results.sql(query).errors.item() == 86


def test_a_view_that_it_lacks_is_explained(stored):
    with pytest.raises(LingblameError, match="an earlier lingblame made this database"):
        open_results(stored).examples("upos = 'NOUN'")


def test_todays_schema_has_every_column_of_format_1(stored, tmp_path):
    with new_database(tmp_path / "results.duckdb"):
        pass
    old, new = (set(map(tuple, open_results(path).sql(COLUMNS).to_numpy())) for path in (stored, tmp_path))
    assert ("morphology_gain", "delta_f1", "DOUBLE") in old
    assert old <= new


def test_the_parameters_mean_what_they_meant(stored):
    today = database.plans(read_study(FIXTURES / "params.yaml"))[()].parameters
    today = {row["key"]: row["value"] for row in provenance_tables(today)["parameters"]}
    then = dict(open_results(stored).parameters.to_numpy())
    assert then["classifier.fold_by"] == "sentence"
    assert then.items() <= today.items()
