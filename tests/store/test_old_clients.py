"""Every table and view can be read by the oldest DuckDB that the manual names."""

import os
import re
import sys

import pytest

import lingblame
from support.workspace import EXAMPLES, ROOT, run

SCRIPT = """
import sys, duckdb
connection = duckdb.connect(sys.argv[1], read_only=True)
print(duckdb.__version__)
for (name,) in connection.sql("SHOW TABLES").fetchall():
    print(name, len(connection.sql(f'SELECT * FROM "{name}"').fetchall()))
"""


@pytest.mark.slow
def test_the_oldest_client_reads_everything(tmp_path):
    (version,) = re.findall(r"DuckDB client from version (\d\.\d\.\d)", (ROOT / "docs/sql.md").read_text())
    client = ["--no-deps", "--only-binary", ":all:", "--target", tmp_path / "client", f"duckdb=={version}"]
    if run(sys.executable, "-m", "pip", "install", *client, check=False).returncode:
        pytest.skip(f"needs to download DuckDB {version}")
    systems = sorted(EXAMPLES.glob("udp/system-*.conllu"))
    results = lingblame.analyze(EXAMPLES / "udp/gold.conllu", systems, tmp_path / "out", report=False)
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "client")}
    printed = run(sys.executable, "-c", SCRIPT, results.path, env=environment).stdout.splitlines()
    assert printed == [version, *(f"{name} {len(results[name])}" for name in results.names)]
