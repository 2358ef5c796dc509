"""Stage `database`: load the planned corpora into results.duckdb, and add what spans corpora."""

import platform
from importlib import metadata

from lingblame.pipeline.diagnose_study import add_macro_averages
from lingblame.pipeline.plans import DatabasePlan, read_plan
from lingblame.pipeline.workspace import Workspace
from lingblame.stats import regression
from lingblame.store.build import Builder, new_database

_STAGES = ("convert", "tabulate", "classify", "diagnose")
# Those that can move a figure.
_PACKAGES = (
    "lingblame",
    "duckdb",
    "edlib",
    "numba",
    "numpy",
    "pandas",
    "scikit-learn",
    "scipy",
    "torch",
    "ufal.udpipe",
)


def run(workspace: Workspace) -> None:
    plan = read_plan(workspace, DatabasePlan, "database")
    with new_database(workspace.database) as database:
        # The plan's list, not a glob: the tables of a removed corpus may still lie around.
        database.load(
            workspace.tables(stage, group) / corpus
            for group, corpora in plan.groups.items()
            for corpus in corpora
            for stage in _STAGES
        )
        database.insert(
            "parameters", [{"key": key, "value": value} for key, value in plan.parameters.items()]
        )
        database.insert(
            "versions", [{"package": name, "version": each} for name, each in _versions().items()]
        )
        _add_correlations(database)
        add_macro_averages(database, workspace, plan)


def _add_correlations(database: Builder) -> None:
    effects = database.query("FROM encoding_effects")
    database.insert("regressions", list(regression.encoding_regressions(effects)))
    database.insert("parser_correlations", list(regression.parser_correlations(effects)))
    outputs = database.query(
        "SELECT task, error_rate, f1_full, delta_f1, mfe "
        "FROM morphology_gain JOIN corpora USING (task, corpus) "
        "WHERE encoding = 'orig' ORDER BY corpus, system"
    )
    database.insert(
        "correlations", list(regression.error_correlations(outputs, database.query("FROM language_summary")))
    )


def _versions() -> dict[str, str]:
    installed = {name: each.version for name in _PACKAGES for each in metadata.distributions(name=name)}
    return {"python": platform.python_version(), **installed}
