"""Write docs/schema.md from the comments of a new database: python tests/docs/schema_reference.py"""

from pathlib import Path

import duckdb

from lingblame.store.schema import VERSION, add_comments, create_schema, definitions

PAGE = Path(__file__).parents[2] / "docs/schema.md"
INTRODUCTION = f"""\
# Database schema

These are the tables and views of `results.duckdb`, format {VERSION}.
[SQL and notebooks](sql.md) says where to start. The database holds these descriptions too, in
`duckdb_columns()`. The schema `internal` serves lingblame alone, and may change.

Most tables also have these columns, which are not repeated below:

| Column | Meaning |
|---|---|
| `task`, `corpus`, `language` | As in [corpora](#corpora) |
| `parser`, `encoding`, `seed` | As in [systems](#systems) |
"""
SECTIONS = {
    None: "Every analysis",
    "lingblame.papers.bollmann2021": "Which features predict errors",
    "lingblame.papers.rehbein2017": "Annotation schemes",
}
COLUMNS = (
    "SELECT column_name, data_type, comment FROM duckdb_columns() WHERE table_name = ? ORDER BY column_index"
)


def reference():
    connection = duckdb.connect()
    create_schema(connection)
    add_comments(connection)
    visible = {name: each for name, each in sorted(definitions().items()) if name == each.path}
    parts = [INTRODUCTION]
    for paper, title in SECTIONS.items():
        own = [name for name, each in visible.items() if each.paper == paper]
        parts += [f"## {title}\n", ", ".join(f"[{name}](#{name})" for name in own) + "\n"]
        parts += [describe(connection, visible[name]) for name in own]
    return "\n".join(parts)


def describe(connection, table):
    header = " ".join(line[3:] for line in table.header.splitlines() if not line.startswith("-- Sorted"))
    lines = [f"### {table.path}", "", escaped(header)]
    common = {"task", "corpus", "language", "parser", "encoding", "seed"} & {
        "corpus",
        *table.taken_from("corpora"),
        *table.taken_from("systems"),
    }
    rows = [
        f"| `{column}` | {kind} | {escaped(meaning)} |"
        for column, kind, meaning in connection.execute(COLUMNS, [table.path]).fetchall()
        if meaning and (column not in common or table.path == "corpora")
    ]
    table_lines = ["", "| Column | Type | Meaning |", "|---|---|---|", *rows]
    return "\n".join(lines + table_lines * (table.path != "errors")) + "\n"


def escaped(text):
    return text.translate({ord(character): f"\\{character}" for character in "|*<"})


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
