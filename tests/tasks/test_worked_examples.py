"""docs/tasks/worked-examples.md says what its commands find."""

import contextlib
import re
import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

from lingblame import open_results
from lingblame.cli.main import app
from lingblame.formats.text import read_bytes
from support.mirror import mirror_path, ud_path
from support.workspace import ROOT

pytestmark = pytest.mark.slow

PAGE = (ROOT / "docs/tasks/worked-examples.md").read_text()
WHISPER, CZECH = (
    shlex.split(each.replace("\\\n", ""))[1:] for each in re.findall(r"```shell\n(.*?)```", PAGE, re.S)
)


def run(command, folder, files):
    with contextlib.chdir(folder):
        for name, path in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(read_bytes(path, name))
        assert CliRunner().invoke(app, [*command, "--no-report"], catch_exceptions=False).exit_code == 0
    return open_results(folder / command[-1])


def table(results, systems, causes, kinds, *, with_gap=False):
    sides = [results.sql("FROM budget WHERE system = ?", [name]) for name in systems]
    sides += [results.sql("FROM budget_gaps WHERE system = ?", [systems[-1]])] * with_gap
    rows = {"In all": [f"{side.points.sum():.1f}" for side in sides]}
    for cause in causes:
        rows[f"`{cause}`"] = [
            f"{row.points:z.1f} ({row.low:z.1f} to {row.high:z.1f})" + " *" * bool(row.p_value <= 0.05)
            for row in (side.set_index("cause").loc[cause] for side in sides)
        ]
    losses = results.losses.query("by == 'kind'").set_index(["system", "value"]).points
    for kind in kinds:
        points = [losses[name, kind] for name in systems]
        rows[f"Of the kind `{kind}`"] = [
            f"{each:.1f}" for each in points + [points[1] - points[0]] * with_gap
        ]
    return "".join(f"| {name} | {' | '.join(cells)} |\n" for name, cells in rows.items())


def test_whisper_in_finnish(tmp_path):
    pytest.importorskip("fi_core_news_md")
    systems = ("small", "large-v2")
    files = {
        f"whisper_{name}_commonvoice_fi_test.tsv": mirror_path(f"asr/commonvoice_fi/whisper_{name}.tsv.xz")
        for name in systems
    }
    causes = ("frequency", "subwords", "stem_cut", "morphology", "flags", "insertion", "floor")
    found = table(run(WHISPER, tmp_path, files), systems, causes, ["substitution: wrong form"])
    assert found in PAGE, found


def test_two_wmt24_systems_in_czech(tmp_path):
    pytest.importorskip("ufal.udpipe")
    systems, folder = ("ONLINE-W", "GPT-4"), mirror_path("mt/wmt24-en-cs")
    files = {
        "references/en-cs.refA.txt": folder / "systems/refA.txt.xz",
        "sources/en-cs.txt": folder / "source.txt.xz",
        "cs_pud-ud-test.conllu": ud_path("r2.5", "cs_pud", "test"),
        **{f"system-outputs/en-cs/{name}.txt": folder / f"systems/{name}.txt.xz" for name in systems},
    }
    results, causes = run(CZECH, tmp_path, files), ("frequency", "morphology", "sentence_length", "floor")
    found = table(results, systems, causes, ["wrong word or none", "wrong form"], with_gap=True)
    assert found in PAGE, found
    assert results.findings.text.str.startswith(re.search(r"^> (.*)", PAGE, re.M)[1]).any()
