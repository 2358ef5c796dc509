"""What went in, what is missing from it, and how to make the same results again."""

from lingblame.report.document import Caution, Section, Table
from lingblame.report.notes import folded, without_folders
from lingblame.report.reader import Reader, Row

_FEATURES = [
    ("U:POS", "NOUN, VERB, ...", "The word has this part of speech."),
    ("U:Case, U:Number, ...", "as in FEATS", "The word has this morphological feature."),
    ("AMBIG_POS", "NO, YES, HIGH", "The lexicon gives the form 1, 2 to 4, or 5 or more parts of speech."),
    ("AMBIG_LEX", "NO, YES", "The lexicon gives the form one lemma, or several."),
    ("SYNCRETIC", "NO, YES, HIGH", "The lexicon gives the form 1, 2 to 4, or 5 or more sets of features."),
    ("EDIT", "PRE, SUF, IN, FULL", "Form and lemma differ at the start, at the end, inside, or wholly."),
    ("LEN", "1-3, 4-6, 7-9, 10+", "The form has this many characters. A control feature."),
    (
        "FREQ",
        "99, 98, 95, 90, UNCOMMON, RARE",
        "The form reaches this percentile of frequency among all forms. Below the 90th it is UNCOMMON, or "
        "RARE if seen fewer than 4 times. A control feature.",
    ),
]


def inputs(reader: Reader, corpus: str | None = None) -> Section:
    """Without a corpus, for the whole study."""
    notes = _shareable(reader, reader.rows("notes", corpus), "note")
    kinds = folded(notes)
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
            Caution(kinds, is_grave=False),
            Table(
                "notes",
                "Every note",
                "Missing features, and oddities of the files.",
                "corpus system note",
                notes,
                folded=True,
            ),
            Table(
                "corpus-facts",
                "Where the features come from",
                "",
                "corpus sentences words annotation frequency_source lexical_source mfe mfe_sample mfe_source",
                _shareable(
                    reader,
                    reader.rows("corpora", corpus),
                    "annotation frequency_source lexical_source mfe_source",
                ),
                folded=True,
            ),
            Table(
                "splits",
                "The parts of each treebank",
                "",
                "corpus split sentences words ud_version",
                reader.rows("splits", corpus),
                folded=True,
            ),
            Table(
                "features",
                "The features (Table 1 of Bollmann and Søgaard 2021)",
                "A feature is written as category=value.",
                "category values definition",
                [dict(zip(("category", "values", "definition"), row, strict=True)) for row in _FEATURES],
                folded=True,
            ),
        ],
    )


def provenance(reader: Reader) -> Section:
    return Section(
        "provenance",
        "Provenance",
        "The files, parameters and software behind every figure. The database has the same in its tables "
        "sources, parameters and versions, with the folders that are left out here.",
        [
            Table(
                "sources",
                "Input files",
                "",
                "corpus role system file sha256",
                _shareable(reader, reader.rows("sources"), "file"),
                True,
            ),
            Table(
                "parameters",
                "Parameters",
                "",
                "parameter setting",
                _shareable(reader, reader.rows("parameters"), "setting"),
                True,
            ),
            Table("versions", "Versions", "", "package version", reader.rows("versions"), True),
        ],
    )


def _shareable(reader: Reader, rows: list[Row], columns: str) -> list[Row]:
    return [
        row | {name: without_folders(row[name], reader) for name in columns.split() if row[name]}
        for row in rows
    ]
