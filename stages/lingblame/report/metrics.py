"""What `dvc metrics diff` and `dvc plots show` display."""

import json
import math
import re
from pathlib import Path
from typing import Any

from lingblame.core.papers import paper_scripts
from lingblame.store.database import Database

# A continuous loss may be of any size, so it keeps its significant digits.
_ROUNDED = """
    CREATE OR REPLACE TEMPORARY MACRO rounded(own_corpus, figure, decimals) AS CASE
        WHEN own_corpus IN (SELECT corpus FROM corpora WHERE is_continuous)
            THEN printf('%.4g', figure)::DOUBLE
        ELSE round(figure, decimals)
    END"""
_FIGURES = """
    SELECT corpus, system, metric, rounded(corpus, value, 2) AS value
    FROM scores WHERE is_tracked
    UNION ALL
    SELECT corpus, system, 'error_rate', rounded(corpus, error_rate, 4) FROM error_rates"""
_CAUSES = """
    SELECT corpus, system, 'budget', cause, rounded(corpus, points, 2) FROM budget WHERE points IS NOT NULL
    UNION ALL
    SELECT corpus, system, CASE WHEN kind = 'forecast' THEN 'forecasts' ELSE 'experiments' END,
        name, rounded(corpus, coalesce(rewrite_gain, points), 2)
    FROM experiments WHERE points IS NOT NULL
    UNION ALL
    SELECT corpus, system, 'hypotheses', name, rounded(corpus, points, 2)
    FROM hypotheses WHERE points IS NOT NULL
    ORDER BY ALL"""
_OF_PAPER = re.compile(r"^-- (metrics|plot): (\w+)\n(.*?);$", re.MULTILINE | re.DOTALL)


def write_metrics(results: Database, path: Path) -> None:
    """Nest by corpus, system and figure, so that `dvc metrics diff` prints a readable row per change."""
    everything = " UNION ALL ".join([_FIGURES, *_of_papers(results, "metrics").values()]) + " ORDER BY ALL"
    with results.connect() as connection:
        connection.execute(_ROUNDED)
        figures, causes = (connection.execute(query).fetchall() for query in (everything, _CAUSES))
    metrics: dict[str, dict[str, dict[str, Any]]] = {}
    for corpus, system, metric, value in figures:
        if value is not None and not math.isnan(value):
            metrics.setdefault(corpus, {}).setdefault(system, {})[metric] = value + 0.0
    for corpus, system, group, name, value in causes:
        metrics.setdefault(corpus, {}).setdefault(system, {}).setdefault(group, {})[name] = value + 0.0
    path.write_bytes((json.dumps(metrics, indent=2, ensure_ascii=False) + "\n").encode())


def write_plots(results: Database, folder: Path) -> None:
    folder.mkdir()
    for name, query in _of_papers(results, "plot").items():
        (folder / f"{name}.json").write_bytes(
            json.dumps(results.sql(query).to_dict("records"), indent=1).encode()
        )


def _of_papers(results: Database, kind: str) -> dict[str, str]:
    """The queries of one kind in the `metrics.sql` of the papers whose tables the database has."""
    found = _OF_PAPER.findall("\n".join(paper_scripts("metrics.sql", results.papers)))
    return {name: query for each, name, query in found if each == kind}
