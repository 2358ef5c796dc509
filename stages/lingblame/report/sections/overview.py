"""The lists from which a reader reaches the other pages."""

from lingblame.report.document import Section, Table
from lingblame.report.reader import Reader, Row, where

_OWN_ENCODING = "Each is judged against gold in its own encoding, so compare scores only within one."
_FEWEST_SLICES, _SLICES_IN_ALL = 3, 24


def corpora(reader: Reader) -> Section:
    outputs = reader.rows("outputs")
    causes = {(row["corpus"], row["system"]): row for row in reader.rows("top_causes")}
    best = {
        row["corpus"]: row | causes.get((row["corpus"], row["system"]), {})
        for row in where(outputs, is_best=True)
    }
    rows = [about | best.get(corpus, {}) for corpus, about in reader.corpora.items()]
    for row in rows:
        row["top_cause_href"] = reader.losses(row, row["top_cause"]) if "top_cause" in row else None
    return Section(
        "corpora",
        "Corpora",
        "Each corpus and each output has a page of its own.",
        [
            Table(
                "corpora",
                "The best system of each corpus",
                "Among those in the encoding orig. " * _has_encodings(outputs)
                + "Its lead may not be significant: the corpus's page has the tests.",
                "corpus language_name outputs system metric score top_cause cost",
                sorted(rows, key=lambda row: not row["outputs"]),
            ),
            Table(
                "outputs",
                "All outputs",
                _OWN_ENCODING if _has_encodings(outputs) else "",
                "corpus system metric score tokens unaligned error_rate",
                outputs,
                folded=True,
            ),
            Table(
                "recurring-slices",
                "Slices that are weak in several languages",
                "A language counts if the slice is found, at a false discovery rate of 5%, for more than "
                "half of its outputs. Not every language has every feature.",
                "task slice weak_languages languages median_lift lowest_lift highest_lift",
                reader.rows("recurring_slices"),
                folded=True,
            ),
        ],
    )


def outputs(reader: Reader, corpus: str) -> Section:
    rows = reader.rows("outputs", corpus)
    converted = _has_encodings(rows)
    slices = [
        row | {"slice_href": reader.examples(row, row["slice"])}
        for output in rows
        for row in where(reader.of("slices", output), is_finding=True)[
            : max(_FEWEST_SLICES, _SLICES_IN_ALL // len(rows))
        ]
    ]
    return Section(
        "outputs",
        "Outputs",
        "Each system has a page of its own, with its budget, slices, breakdowns and confusions.",
        [
            Table(
                "outputs",
                "Scores and error rates",
                _OWN_ENCODING if converted else "",
                f"system {'encoding' * converted} metric score tokens errors unaligned error_rate "
                "interval_reason",
                rows,
            ),
            Table(
                "top-slices",
                "The costliest slices of each output",
                "A slice is the words that share up to three properties. These fail more than the budget's "
                "other causes explain, at a false discovery rate of 5%.",
                "system slice cost tokens error_rate expected_error_rate",
                slices,
            ),
        ],
    )


def _has_encodings(outputs: list[Row]) -> bool:
    return any(row["encoding"] != "orig" for row in outputs)
