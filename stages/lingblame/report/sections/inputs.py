"""What went in, what is missing from it, and how to make the same results again."""

import re
from collections.abc import Iterable

from lingblame.report.document import Caution, Column, Columns, Section, Table
from lingblame.report.reader import Reader, Row
from lingblame.support.wording import counted

_PARTICULARS = re.compile(r"^.*?: (?:\S+: )*|\([^)]*\)|\d[\d.,]*")


def inputs(reader: Reader, corpus: str | None = None) -> Section:
    """Without a corpus, for the whole study."""
    origins = "annotation frequency_source lexical_source mfe_source"
    return Section(
        "inputs",
        "Inputs",
        "Like notes are shown once. The database has them all, in its table notes.",
        [
            Table(
                "failures",
                "Unreadable submissions",
                "These could not be read, or do not fit the gold file. They count in no figure of their "
                "corpus.",
                "corpus system reason",
                _shareable(reader, reader.rows("failures", corpus), "reason"),
            ),
            Caution(folded(_shareable(reader, reader.rows("notes", corpus), "note")), is_grave=False),
            Table(
                "corpus-facts",
                "Where the features come from",
                "",
                [
                    "corpus annotation frequency_source lexical_source",
                    Column("mfe", "MFE"),
                    Column("mfe_sample", "MFE sample"),
                    Column("mfe_source", "MFE text"),
                ],
                _shareable(reader, reader.rows("corpora", corpus), origins),
                folded=True,
                source="corpora",
            ),
        ],
    )


def provenance(reader: Reader) -> Section:
    files = _shareable(reader, reader.rows("sources"), "name")
    parameters = _shareable(reader, reader.rows("parameters"), "value")
    columns: Columns = ["corpus role system", Column("name", "File"), Column("sha256", "SHA-256")]
    return Section(
        "provenance",
        "Provenance",
        "The files, parameters and software behind every figure. The database has the same in its tables "
        "sources, parameters and versions, with the folders that are left out here.",
        [
            Table("sources", "Input files", "", columns, files, folded=True),
            Table("parameters", "Parameters", "", "key value", parameters, folded=True),
            Table("versions", "Versions", "", "package version", reader.rows("versions"), folded=True),
        ],
    )


def folded(notes: Iterable[Row]) -> list[str]:
    """Notes that differ only in their file, their numbers and their brackets become one."""
    alike: dict[str, list[str]] = {}
    for row in notes:
        alike.setdefault(_PARTICULARS.sub("", row["note"]), []).append(row["note"])
    return [
        f"{first} ({counted(len(rest), 'more note')} like this)" if rest else first
        for first, *rest in sorted(alike.values(), key=len, reverse=True)
    ]


def _shareable(reader: Reader, rows: list[Row], columns: str) -> list[Row]:
    return [
        row | {name: reader.shareable(row[name]) for name in columns.split() if row[name]} for row in rows
    ]
