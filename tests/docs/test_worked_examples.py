"""docs/worked-examples.md says what its commands find."""

import contextlib
import re
import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

from lingblame import open_results
from lingblame.cli.main import app
from lingblame.formats.text import read_bytes
from support.mirror import conll2018, mirror_path, ud_path
from support.planted_causes import content
from support.workspace import ROOT

pytestmark = pytest.mark.slow

PAGE = (ROOT / "docs/worked-examples.md").read_text()
HUNGARIAN, QUERY, WHISPER = (
    shlex.split(each.replace("\\\n", ""))[1:] for each in re.findall(r"```shell\n(.*?)```", PAGE, re.S)
)
TABLES = re.findall(r"\|---.*\n((?:\|.*\n)+)", PAGE)


def run(command, folder, files):
    with contextlib.chdir(folder):
        for name, data in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(read_bytes(data, name) if isinstance(data, Path) else data.encode())
        assert CliRunner().invoke(app, [*command, "--no-report"], catch_exceptions=False).exit_code == 0
    return open_results(folder / command[-1])


def cell(row):
    return f"{row.points:z.1f} ({row.low:z.1f} to {row.high:z.1f})" + " *" * bool(row.p_value <= 0.05)


def assert_table(results, systems, table):
    sides = [results.sql("FROM budget WHERE system = ?", [name]).set_index("cause") for name in systems]
    rows = {"In all": [f"{side.points.sum():.1f}" for side in sides]}
    rows |= {f"`{each}`": [cell(side.loc[each]) for side in sides] for each in re.findall(r"`(\w+)`", table)}
    assert "".join(f"| {name} | {' | '.join(cells)} |\n" for name, cells in rows.items()) == table


def test_two_parsers_in_hungarian(tmp_path):
    gold, teams = conll2018("hu_szeged")
    texts = {"00-gold-standard": gold, **teams}
    files = {f"official-submissions/{team}/hu_szeged.conllu": content(text) for team, text in texts.items()}
    files["UD_Hungarian-Szeged/hu_szeged-ud-train.conllu"] = ud_path("r2.2", "hu_szeged", "train")
    results = run(HUNGARIAN, tmp_path, files)
    assert_table(results, ("TurkuNLP", "baseline"), TABLES[0])
    gap = results.sql("FROM budget_gaps WHERE system = 'baseline'").set_index("cause")
    assert (
        "finds {:.1f} points ({:.1f} to {:.1f})".format(*gap.loc["general", ["points", "low", "high"]])
        in PAGE
    )
    assert set(gap.index[gap.p_value <= 0.05]) == {"general", "tags", "projectivity"}
    assert sorted(results.sql(QUERY[1]).to_numpy().tolist()) == [["TurkuNLP", 66, 12], ["baseline", 66, 65]]


def test_whisper_in_finnish(tmp_path):
    pytest.importorskip("fi_core_news_md")
    systems = ("small", "large-v2")
    files = {
        f"whisper_{name}_commonvoice_fi_test.tsv": mirror_path(f"asr/commonvoice_fi/whisper_{name}.tsv.xz")
        for name in systems
    }
    assert_table(run(WHISPER, tmp_path, files), systems, TABLES[1])
