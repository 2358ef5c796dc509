"""The lists from which a reader reaches the other pages."""

from lingblame.report.addresses import examples, slug
from lingblame.report.charts.prediction import f1_by_output
from lingblame.report.document import Figure, Section, Table
from lingblame.report.findings.corpus import featured
from lingblame.report.reader import Reader, Row, having, where
from lingblame.report.sections.importance import importance_of

_OWN_ENCODING = "Each is judged against gold in its own encoding, so compare scores only within one."


def corpora(reader: Reader) -> Section:
    outputs = reader.linked(reader.rows("outputs"))
    rows = [_corpus_row(reader, corpus) for corpus in reader.corpora]
    return Section(
        "corpora",
        "Corpora",
        "Each corpus and each output has a page of its own.",
        [
            Table(
                "corpora",
                "The top-scoring system of each corpus",
                "Among outputs in the encoding orig. Its lead may not be significant: the corpus's page has "
                "the tests. Click a slice for its sentences.",
                "corpus language_name outputs system metric score error_rate top_slice",
                reader.linked(sorted(rows, key=lambda row: not row["outputs"])),
            ),
            Table(
                "outputs",
                "All outputs",
                _OWN_ENCODING if _has_encodings(outputs) else "",
                "corpus system metric score tokens unaligned error_rate f1_full delta_f1 corrected_gain "
                "reason",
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
    rows = reader.linked(reader.rows("outputs", corpus))
    converted = _has_encodings(rows)
    slices = [
        row | {"slice_examples": examples(system=row["system"], slice=row["slice"])}
        for output in rows
        for row in reader.rows("slices", corpus, output["system"])[: max(3, 24 // len(rows))]
    ]
    return Section(
        "outputs",
        "Outputs",
        "Click a system for its full diagnosis: slices, breakdowns, confusions and importance.",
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
                "The weakest slices of each output",
                "A slice is the words that share up to three gold features. These fail more than the rest, "
                "at a false discovery rate of 5%. Click one for its sentences.",
                "system slice tokens error_rate lift error_share q_value",
                reader.linked(slices),
            ),
        ],
    )


def prediction(reader: Reader, corpus: str) -> Section:
    rows = reader.linked(reader.rows("outputs", corpus))
    return Section(
        "prediction",
        "Predicting errors",
        "A classifier predicts which words are wrong from their gold features (Bollmann and Søgaard 2021).",
        [
            Figure(
                "f1-by-output",
                "How well each output's errors are predicted",
                "Cross-validated F1 of the error class. The paper's delta F1 runs from the triangle to the "
                "circle, and the corrected gain from the square to the circle. The cross is F1 without any "
                "classifier.",
                f1_by_output,
                [row | {"href": row["system_href"]} for row in having(rows, "f1_full")],
            ),
            Table(
                "f1",
                "The gain from morphology",
                "The interval holds the classifier's predictions fixed. Each system's page has the spread of "
                "its null.",
                "system f1_full f1_control f1_null f1_always delta_f1 corrected_gain gain_beyond_pos reason",
                rows,
            ),
            *(
                importance_of(
                    reader,
                    output,
                    f"importance-{slug(output['system'])}",
                    f"Importance for {output['system']}",
                )
                for output in featured(reader, corpus)
            ),
        ],
    )


def _corpus_row(reader: Reader, corpus: str) -> Row:
    row = reader.corpora[corpus] | {"metric": None}
    for best in featured(reader, corpus)[:1]:
        row = row | best
        for top in where(reader.rows("top_slices", corpus), system=best["system"]):
            request = examples(corpus, system=best["system"], slice=top["slice"])
            row |= {"top_slice": top["slice"], "top_slice_examples": request}
    return row


def _has_encodings(outputs: list[Row]) -> bool:
    return any(row["encoding"] != "orig" for row in outputs)
