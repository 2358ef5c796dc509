"""The database's tables and views, which the files in `sql/` define.

Their comments become the database's. The lines above a CREATE describe the table or view, and a comment
at the end of a line describes the column on that line. A view's column without one takes the comment of
the column of that name in the first table or view that it reads.
"""

import re
from importlib.resources import files

import duckdb

VERSION = 1

_CREATE = re.compile(r"((?:^-- .*\n)+)CREATE (TABLE|VIEW) (\w+)(.*(?:\n(?!\n).*)*)", re.MULTILINE)
_COLUMN = {
    "TABLE": re.compile(r'^ +"?(\w+)"? .* -- (.+)$', re.MULTILINE),
    "VIEW": re.compile(r'(\w+)"?,? +-- (.+)$', re.MULTILINE),
}


def create_schema(connection: duckdb.DuckDBPyConnection) -> None:
    """Run the SQL files in the order of their names."""
    comments: dict[str, dict[str, str]] = {}
    for file in sorted(files("lingblame.store").joinpath("sql").iterdir(), key=lambda file: file.name):
        if not file.name.endswith(".sql"):
            continue
        script = file.read_text(encoding="utf-8")
        connection.execute(script)
        statements = []
        for header, kind, name, body in _CREATE.findall(script):
            known: dict[str, str] = {}
            for source in reversed(re.findall(r"(?:FROM|JOIN) (\w+)", body)):
                known |= comments.get(source, {})
            known |= dict(_COLUMN[kind].findall(body))
            comments[name] = {
                column: known[column] for column in connection.table(name).columns if column in known
            }
            description = " ".join(line.removeprefix("-- ") for line in header.splitlines())
            statements.append(f"COMMENT ON {kind} {name} IS {literal(description)}")
            for column, text in comments[name].items():
                statements.append(f'COMMENT ON COLUMN {name}."{column}" IS {literal(text)}')
        connection.execute(";".join(statements))
    connection.execute("INSERT INTO schema_version VALUES (?)", [VERSION])


def literal(text: str) -> str:
    """For COMMENT ON and ATTACH, which take no bound value."""
    return str(duckdb.ConstantExpression(text))
