"""Write docs/schema.md from the comments of a new database: python tests/report/schema_reference.py"""

from pathlib import Path

import duckdb

from lingblame.store.schema import VERSION, create_schema

PAGE = Path(__file__).parents[2] / "docs/schema.md"
INTRODUCTION = f"""\
# Database schema

The views and tables of `results.duckdb`, format {VERSION}. Start from the views, which join the tables;
[SQL and notebooks](sql.md) has recipes. The database holds these comments too, in `duckdb_columns()`.

`python tests/report/schema_reference.py` writes this page from the comments in `stages/lingblame/store/sql/`.
"""
RELATIONS = {
    "Views": "SELECT view_name, comment FROM duckdb_views() WHERE NOT internal ORDER BY ALL",
    "Tables": "SELECT table_name, comment FROM duckdb_tables() ORDER BY ALL",
}
COLUMNS = (
    "SELECT column_name, data_type, comment FROM duckdb_columns() WHERE table_name = ? ORDER BY column_index"
)
KEY = (
    "SELECT constraint_column_names FROM duckdb_constraints() "
    "WHERE table_name = ? AND constraint_type = 'PRIMARY KEY'"
)


def reference():
    with duckdb.connect() as connection:
        create_schema(connection)
        relations = {kind: connection.execute(query).fetchall() for kind, query in RELATIONS.items()}
        parts = [INTRODUCTION]
        for kind, rows in relations.items():
            parts.append(f"**{kind}:** " + ", ".join(f"[{name}](#{name})" for name, _ in rows) + "\n")
        for kind, rows in relations.items():
            parts += [f"## {kind}\n", *(describe(connection, *row) for row in rows)]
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
