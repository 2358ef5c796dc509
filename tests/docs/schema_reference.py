"""Write docs/schema.md from the comments of a new database: python tests/docs/schema_reference.py"""

from pathlib import Path
from tempfile import TemporaryDirectory

from lingblame.store.build import Builder
from lingblame.store.schema import VERSION

PAGE = Path(__file__).parents[2] / "docs/schema.md"
FIRST = (
    *("words", "findings", "budget", "budget_gaps", "losses", "hypotheses", "slices", "intervals"),
    *("comparisons", "ranking"),
)
INTRODUCTION = f"""\
# Database schema

The views and tables of `results.duckdb`, format {VERSION}. Ten views answer most questions, and
[SQL and notebooks](sql.md) has recipes for them. The rest is for reference.
The database holds these comments too, in `duckdb_columns()`.
"""
COLUMNS = (
    "SELECT column_name, data_type, comment FROM duckdb_columns() WHERE table_name = ? ORDER BY column_index"
)
KEY = (
    "SELECT constraint_column_names FROM duckdb_constraints() "
    "WHERE table_name = ? AND constraint_type = 'PRIMARY KEY'"
)


def reference():
    with TemporaryDirectory() as folder, Builder(Path(folder, "empty.duckdb")).finish() as connection:
        views = dict(
            connection.sql(
                "SELECT view_name, comment FROM duckdb_views() WHERE NOT internal ORDER BY ALL"
            ).fetchall()
        )
        tables = dict(
            connection.sql("SELECT table_name, comment FROM duckdb_tables() ORDER BY ALL").fetchall()
        )
        sections = {
            "Start here": {name: views.pop(name) for name in FIRST},
            "Other views": views,
            "Tables": tables,
        }
        parts = [INTRODUCTION]
        for title, rows in sections.items():
            parts.append(f"**{title}:** " + ", ".join(f"[{name}](#{name})" for name in rows) + "\n")
        for title, rows in sections.items():
            parts += [f"## {title}\n", *(describe(connection, *row) for row in rows.items())]
    return "\n".join(parts)


def describe(connection, name, comment):
    keys = [f" Key: `{', '.join(key)}`." for (key,) in connection.execute(KEY, [name]).fetchall()]
    lines = [
        f"### {name}",
        "",
        escaped(comment) + "".join(keys),
        "",
        "| Column | Type | Meaning |",
        "|---|---|---|",
    ]
    for column, kind, meaning in connection.execute(COLUMNS, [name]).fetchall():
        lines.append(f"| `{column}` | {kind} | {escaped(meaning)} |")
    return "\n".join(lines) + "\n"


def escaped(text):
    return text.translate({ord(character): f"\\{character}" for character in "|*<"})


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
