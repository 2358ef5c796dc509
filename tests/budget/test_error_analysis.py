"""docs/error-analysis.md says what its command finds."""

import re
import shlex

import pytest
from typer.testing import CliRunner

import lingblame
from lingblame.cli.main import app
from lingblame.formats.text import write_text
from support.mirror import conll2018, ud_path
from support.planted_causes import content
from support.workspace import ROOT

PAGE = (ROOT / "docs/error-analysis.md").read_text()
COMMAND, QUERY = (
    shlex.split(each.replace("\\\n", ""))[1:] for each in re.findall(r"```shell\n(.*?)```", PAGE, re.S)
)


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder, (gold, teams) = tmp_path_factory.mktemp("hungarian"), conll2018("hu_szeged")
    for team, text in {"00-gold-standard": gold, **teams}.items():
        write_text(folder / f"official-submissions/{team}/hu_szeged.conllu", content(text))
    command = [
        str(ud_path("r2.2", "hu_szeged", "train")) if "-train.conllu" in each else each for each in COMMAND
    ]
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        assert CliRunner().invoke(app, [*command, "--no-report"], catch_exceptions=False).exit_code == 0
    return lingblame.open_results(folder / "out/hungarian")


def test_the_table(results):
    sides = [results.sql("FROM budget WHERE system = ?", [name]) for name in ("TurkuNLP", "baseline")]
    sides.append(results.sql("FROM budget_gaps WHERE system = 'baseline'"))
    for cause in sides[0].cause:
        rows = [side.set_index("cause").loc[cause] for side in sides]
        cells = [
            f"{row.points:z.1f} ({row.low:z.1f} to {row.high:z.1f})" + " *" * bool(row.p_value <= 0.05)
            for row in rows
        ]
        assert f"| `{cause}` | {' | '.join(cells)} |" in PAGE
    assert f"| Total | {' | '.join(f'{side.total[0]:.1f}' for side in sides)} |" in PAGE


def test_the_quoted_findings(results):
    section = PAGE.partition("## The findings")[2].partition("\n## ")[0]
    quotes = [
        " ".join(each.replace("> ", "").split()) for each in section.split("\n\n") if each.startswith(">")
    ]
    assert len(quotes) == 5
    assert [quote for quote in quotes if not results.findings.text.str.startswith(quote).any()] == []


def test_the_dependents_of_infinitives(results):
    assert sorted(results.sql(QUERY[1]).to_numpy().tolist()) == [["TurkuNLP", 66, 12], ["baseline", 66, 65]]
    assert results.sql("FROM findings WHERE kind = 'comparison'")["where"].str.contains("'Inf'").any()


def test_conjuncts_without_the_control_for_arc_length(results):
    row = results.test("relation = 'conj'", control=["-arc_length"]).set_index("system").loc["TurkuNLP"]
    assert f"cost TurkuNLP {row.points:.1f} points ({row.low:.1f} to {row.high:.1f})" in PAGE
