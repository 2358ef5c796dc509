"""What `dvc metrics diff` and `dvc plots show` display."""

import json
import math
from pathlib import Path
from typing import Any

from lingblame.store.database import Database

_FIGURES = """
    SELECT corpus, system, metric, round(value, 2) AS value
    FROM scores WHERE is_tracked
    UNION ALL
    SELECT corpus, system, metric, round(value, 4)
    FROM morphology_gain UNPIVOT (value FOR metric IN (error_rate, f1_full, delta_f1))
    ORDER BY ALL"""
_CAUSES = """
    SELECT corpus, system, CASE WHEN kind = 'measured' THEN kind ELSE 'budget' END, cause, round(points, 2)
    FROM budget WHERE points IS NOT NULL
    UNION ALL
    SELECT corpus, system, 'hypotheses', name, round(points, 2) FROM hypotheses WHERE points IS NOT NULL
    ORDER BY ALL"""
_PLOTS = {
    "importance": """
        WITH means AS (
            SELECT task, category, avg(importance) AS importance, avg(floor) AS floor
            FROM importance WHERE encoding = 'orig' AND importance IS NOT NULL GROUP BY ALL
        )
        SELECT task || ' ' || category AS category, round(importance, 4) AS importance,
            round(floor, 4) AS floor, round(importance - floor, 4) AS above_floor
        FROM means
        QUALIFY row_number() OVER (PARTITION BY task ORDER BY importance DESC, category) <= 10
        ORDER BY ALL""",
    "f1": """
        SELECT corpus, system, round(error_rate, 4) AS error_rate, round(f1_full, 4) AS f1
        FROM morphology_gain WHERE f1_full IS NOT NULL ORDER BY ALL""",
    "delta_f1": """
        SELECT task || ' ' || language_name AS language, round(delta_f1, 4) AS delta_f1
        FROM language_summary WHERE delta_f1 IS NOT NULL ORDER BY ALL""",
}


def write_metrics(results: Database, path: Path) -> None:
    """Nest by corpus, system and figure, so that `dvc metrics diff` prints a readable row per change."""
    with results.connect() as connection:
        figures, causes = (connection.execute(query).fetchall() for query in (_FIGURES, _CAUSES))
    metrics: dict[str, dict[str, dict[str, Any]]] = {}
    for corpus, system, metric, value in figures:
        if value is not None and not math.isnan(value):
            metrics.setdefault(corpus, {}).setdefault(system, {})[metric] = value + 0.0
    for corpus, system, group, name, value in causes:
        metrics.setdefault(corpus, {}).setdefault(system, {}).setdefault(group, {})[name] = value + 0.0
    path.write_bytes((json.dumps(metrics, indent=2, ensure_ascii=False) + "\n").encode())


def write_plots(results: Database, folder: Path) -> None:
    folder.mkdir()
    for name, query in _PLOTS.items():
        (folder / f"{name}.json").write_bytes(
            json.dumps(results.sql(query).to_dict("records"), indent=1).encode()
        )
