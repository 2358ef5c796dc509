import csv
import io
import json
import os
import shutil
import sys

import duckdb
import pytest

from lingblame.study.stages.registry import STAGES
from support import commands
from support.commands import refusal
from support.samples import conllu_text
from support.workspace import EXAMPLES, run

GOLD, SYSTEM = EXAMPLES / "udp/gold.conllu", EXAMPLES / "udp/system-a.conllu"


def lingblame(*arguments, cwd="."):
    return commands.lingblame(*arguments, cwd=cwd).stdout


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cli")
    shutil.copy(SYSTEM, folder / "lr=0.1.conllu")
    systems = ["--system", "n=2=lr=0.1.conllu", "--system", "lr=0.1.conllu", EXAMPLES / "udp/system-b.conllu"]
    references = ["--reference", GOLD, EXAMPLES / "treebank.conllu"]
    summary = lingblame("analyze", "--gold", GOLD, *systems, *references, "--out", "out", cwd=folder)
    assert all(text in summary for text in ("n=2", "index.html"))
    return folder / "out"


def query(out, sql, style):
    return lingblame("sql", sql, "--db", out / "results.duckdb", "--format", style)


def test_analyze_names_its_systems_and_takes_lists(out):
    rows = json.loads(query(out, "SELECT system, errors FROM error_rates ORDER BY system", "json"))
    assert rows == [
        {"system": "lr=0.1", "errors": 86},
        {"system": "n=2", "errors": 86},
        {"system": "system-b", "errors": 79},
    ]
    assert json.loads(query(out, "SELECT count(*) AS n FROM sources WHERE role = 'reference'", "json")) == [
        {"n": 2}
    ]


def test_text_stays_text_in_every_format(out):
    sql = r"""SELECT '=1+1' AS a, '-' AS b, -1.5 AS c, '50%_$(x)\{' AS d, NULL AS e, 'a,"b' AS f"""
    assert list(csv.reader(io.StringIO(query(out, sql, "csv"))))[1] == [
        "'=1+1",
        "-",
        "-1.5",
        "50%_$(x)\\{",
        "",
        'a,"b',
    ]
    assert json.loads(query(out, sql, "json"))[0] == {
        "a": "=1+1",
        "b": "-",
        "c": -1.5,
        "d": "50%_$(x)\\{",
        "e": None,
        "f": 'a,"b',
    }
    assert r"50\%\_\$(x)\textbackslash{}\{" in query(out, sql, "latex")
    assert query(out, "SELECT '[red]' || chr(27) AS a, 1 AS n", "table").splitlines()[2] == r"[red]\x1b  1"


def test_the_real_program_refuses_with_one_line_and_the_status_1(tmp_path):
    result = run("lingblame", "init", tmp_path, "--study", "none", check=False)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert result.stderr.startswith("lingblame: error: unknown study")


def test_output_is_utf8_whatever_the_locale(out):
    legacy = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert "ğ" in run("lingblame", "sql", "SELECT chr(287) AS letter", "--db", out, env=legacy).stdout


def test_sql_refuses_clearly(out, tmp_path):
    assert "no_such_view" in refusal("sql", "FROM no_such_view", "--db", out)
    assert "read-only" in refusal("sql", "DROP VIEW scores", "--db", out)
    assert "no such database" in refusal("sql", "FROM scores", "--db", tmp_path / "absent")
    (tmp_path / "text.duckdb").write_text("no database")
    assert "cannot be opened" in refusal("sql", "FROM scores", "--db", tmp_path / "text.duckdb")
    shutil.copy(out / "results.duckdb", tmp_path)
    with duckdb.connect(tmp_path / "results.duckdb") as connection:
        connection.execute("UPDATE schema_version SET version = 99")
    assert "has format 99, and this lingblame reads up to" in refusal("sql", "FROM scores", "--db", tmp_path)


def test_score():
    figures = json.loads(lingblame("score", GOLD, SYSTEM, "--json"))
    assert {"tokens", "errors", "las", "uas", "clas", "cnc", "las_no_punct"} <= set(figures)
    assert (figures["tokens"], figures["errors"], figures["las"]) == (
        1101,
        86,
        pytest.approx(100 * 1015 / 1101),
    )
    assert "absent.conllu: no such file" in refusal("score", GOLD, "absent.conllu")


def test_convert_forth_and_back(tmp_path):
    lingblame("convert", GOLD, "-o", tmp_path / "prep", "--encoding", "prep,cop")
    lingblame("convert", tmp_path / "prep", "-o", tmp_path / "back", "--encoding", "cop,prep", "--back")
    assert (tmp_path / "back").read_text() == GOLD.read_text() != (tmp_path / "prep").read_text()
    assert "is an input too" in refusal(
        "convert", tmp_path / "prep", "-o", tmp_path / "prep", "--encoding", "cop"
    )
    assert "not of UD 1" in refusal("convert", GOLD, "-o", tmp_path / "x", "--encoding", "cop", "--ud", "1")
    assert not (tmp_path / "x").exists()


def test_measure(tmp_path):
    (tmp_path / "f").write_text(conllu_text("a/X/3/dep b/X/3/dep c/X/0/root ./PUNCT/1/punct"))
    figures = json.loads(lingblame("measure", tmp_path / "f", "--json"))
    assert (figures["dependency_length"], figures["ade"], figures["mfe"], figures["mfe_sample"]) == (
        1.5,
        0,
        0,
        20,
    )


def test_parse(tmp_path):
    train = ["--parser", "transition", "--train", EXAMPLES / "treebank.conllu"]
    lingblame("parse", *train, "--input", SYSTEM, "-o", tmp_path / "parsed")
    assert json.loads(lingblame("score", GOLD, tmp_path / "parsed", "--json"))["las"] > 93
    (tmp_path / "bare").write_text(conllu_text("a/_/_/_"))
    assert "has no UPOS tags" in refusal("parse", *train, "--input", tmp_path / "bare", "-o", tmp_path / "x")


def test_init_takes_a_list_of_corpora(tmp_path):
    lingblame("init", tmp_path, "--study", "ud", "--only", "te_mtg", "lt_hse")
    stages = run("dvc", "stage", "list", "--name-only", cwd=tmp_path).stdout.split()
    assert [stage for stage in stages if stage.startswith("pull")] == ["pull@lt_hse", "pull@te_mtg"]


@pytest.mark.parametrize(
    ("modules", "heavy"),
    [
        ([STAGES["pull"], STAGES["index"], STAGES["diagnose"]], "numpy"),
        ([STAGES["convert"], STAGES["classify"]], "pandas"),
        (STAGES.values(), "duckdb"),
        (["lingblame.api.analyze"], "numba"),
    ],
)
def test_a_heavy_library_is_imported_only_for_work_that_needs_it(modules, heavy):
    script = f"import sys, {', '.join(modules)}; print({heavy!r} in sys.modules)"
    assert run(sys.executable, "-c", script).stdout.strip() == "False"


def test_help_imports_no_heavy_library():
    script = (
        "import sys, lingblame.cli.main; print(*{'numpy', 'pandas', 'duckdb', 'pydantic'} & set(sys.modules))"
    )
    assert run(sys.executable, "-c", script).stdout.strip() == ""
    assert "analyze" in lingblame("--help")
