"""The manual's queries and Python run, and its list of views is the database's."""

import re
import shutil

import pytest

from support.workspace import EXAMPLES, ROOT, run_in_process

MANUAL = (ROOT / "docs/sql.md").read_text(encoding="utf-8")
RECIPES = dict(
    re.findall(r"^### ([^\n]+)\n(?:(?!^### ).)*?^```sql\n(.*?)^```", MANUAL, re.MULTILINE | re.DOTALL)
)


STUDY = """
corpora:
  toy:
    language: qaa
    train: examples/treebank.conllu
    gold: examples/udp/gold.conllu
    systems:
      a: examples/udp/system-a.conllu
      b: examples/udp/system-b.conllu
    encodings: [prep]
  agreeing:
    language: qaa
    gold: examples/udp/gold.conllu
    systems: {one: &b examples/udp/system-b.conllu, two: *b, three: *b}
  unequal:
    language: qaa
    gold: examples/udp/gold.conllu
    systems: {flawless: examples/udp/gold.conllu, faulty: *b}
parsers:
  transition: {beam: 1, epochs: 1}
classifier: {trees: 5}
diagnosis: {resamples: 200}
"""


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    shutil.copytree(EXAMPLES, folder / "examples")
    (folder / "params.yaml").write_text(STUDY)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        return run_in_process(folder)


def test_the_reference_lists_every_view_and_each_describes_its_columns(study):
    listed = (
        (ROOT / "docs/reference.md")
        .read_text(encoding="utf-8")
        .partition("## Views")[2]
        .partition("\n## ")[0]
    )
    rows = [line.split("|")[1] for line in listed.splitlines() if line.startswith("| `")]
    assert sorted(re.findall(r"`(\w+)`", "".join(rows))) == sorted(study.names)
    described = study.sql("SELECT DISTINCT table_name FROM duckdb_columns() WHERE comment IS NOT NULL")
    assert set(study.names) <= set(described.table_name)


def test_each_query_is_a_recipe():
    assert len(RECIPES) == MANUAL.count("```sql") >= 8


@pytest.mark.parametrize("title", RECIPES)
def test_a_recipe_gives_rows(study, title):
    rows = study.sql(RECIPES[title])
    assert len(rows)
    assert rows.notna().any().all()


def test_the_recipes_of_the_last_release_still_give_rows(study):
    recipes = (ROOT / "tests/fixtures/format-1-full/recipes.sql").read_text().split(";\n")[:-1]
    assert len(recipes) == 13
    assert [recipe for recipe in recipes if study.sql(recipe).empty] == []


def test_the_recipe_for_a_feature_agrees_with_the_counts(study):
    ours = study.sql(RECIPES["The error rate of each value of a feature"])
    theirs = study.sql("FROM feature_counts WHERE category = 'U:Case'")
    both = theirs.merge(ours, on=["corpus", "system", "feature"], how="left")
    assert both.words.tolist() == both.tokens.tolist()
    assert both.error_rate.tolist() == pytest.approx((both.errors / both.tokens).tolist())


def test_the_python_runs(tmp_path, monkeypatch, capsys):
    shutil.copytree(EXAMPLES / "udp", tmp_path / "examples/udp")
    monkeypatch.chdir(tmp_path)
    exec("\n".join(re.findall(r"^```python\n(.*?)^```", MANUAL, re.MULTILINE | re.DOTALL)), {})
    printed = capsys.readouterr().out
    assert "U:Case=Dat" in printed
