"""What went in, what is missing from it, and how to make the same results again."""

import re

from lingblame.report.document import Caution, Column, Columns, Section, Table
from lingblame.report.reader import Reader, Row

MOST_WARNINGS = 3
"""On a first screen."""
_PARTICULARS = re.compile(r"^.*?: (?:\S+: )*|\([^)]*\)|\d[\d.,]*")


def inputs(reader: Reader, corpus: str | None = None) -> Section:
    """Without a corpus, for the whole study."""
    origins = "annotation frequency_source lexical_source mfe_source"
    warnings, _ = notes_of(reader, corpus)
    return Section(
        "inputs",
        "Inputs",
        "",
        [
            Table(
                "failures",
                "Unreadable submissions",
                "These could not be read, or do not fit the gold file. They count in no figure of their "
                "corpus.",
                "corpus system reason",
                _shareable(reader, reader.rows("failures", corpus), "reason"),
            ),
            Caution(warnings if len(warnings) > (MOST_WARNINGS if corpus else 1) else []),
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
        f"Every page and export of this report has the stamp “{reader.stamp}”. It changes with any file, "
        "its owner, or a parameter below. The database has the files' folders too.",
        [
            Table("sources", "Input files", "", columns, files, folded=True),
            Table("parameters", "Parameters", "", "key value", parameters, folded=True),
            Table("versions", "Versions", "", "package version", reader.rows("versions"), folded=True),
        ],
    )


def notes_of(reader: Reader, corpus: str | None, system: str | None = None) -> tuple[list[str], list[str]]:
    """The warnings that undermine a score, and the lesser notes; those with most points at stake first.

    Notes that differ only in their file, their numbers and their brackets become one, but for a pair's
    warnings.
    """
    outputs = reader.rows("outputs", corpus)
    owners = {None, *(row["system"] for row in outputs if system in (None, row["system"], row["run_of"]))}
    kinds: dict[bool, dict[str, list[str]]] = {True: {}, False: {}}
    for row in reader.rows("notes", corpus):
        if system is None or row["system"] in owners:
            text = reader.shareable(row["note"])
            unnamed = [
                each
                for each in (None if corpus else row["corpus"], row["system"])
                if each and each not in text
            ]
            text = f"{', '.join(unnamed)}: {text}" if unnamed and len(owners) > 2 else text
            like = text if row["undermines"] and len(owners) <= 3 else _PARTICULARS.sub("", row["note"])
            kinds[bool(row["undermines"])].setdefault(like, []).append(text)
    warnings, notes = (
        [f"{first} (and {len(rest):,} more like this)" if rest else first for first, *rest in alike.values()]
        for alike in kinds.values()
    )
    return warnings, notes


def _shareable(reader: Reader, rows: list[Row], columns: str) -> list[Row]:
    return [
        row | {name: reader.shareable(row[name]) for name in columns.split() if row[name]} for row in rows
    ]
