"""One output in full."""

from collections import Counter

from lingblame.report.addresses import examples
from lingblame.report.charts import errors
from lingblame.report.document import Caution, Figure, Section, Table
from lingblame.report.reader import Reader, Row, having, where
from lingblame.report.sections.importance import EQ_2, importance_of
from lingblame.report.wording import DIMENSIONS

_MOST_BARS = 15
_CLICK = "Click a bar for its sentences."


def diagnosis(reader: Reader, output: Row) -> list[Section]:
    """The page's scope must name the corpus and the system."""
    return [make(reader, output) for make in (_slices, _breakdowns, _confusions, _prediction, _scores)]


def _rows(reader: Reader, query: str, output: Row) -> list[Row]:
    return reader.rows(query, output["corpus"], output["system"])


def _slices(reader: Reader, output: Row) -> Section:
    slices = [
        row | dict.fromkeys(("examples", "slice_examples"), examples(slice=row["slice"]))
        for row in _rows(reader, "slices", output)
    ]
    words = [
        row | {"word_examples": examples(slice=row["slice"], form=row["word"])}
        for row in _rows(reader, "word_slices", output)
    ]
    return Section(
        "slices",
        "Weak slices",
        "A slice is the words that share up to three gold features. These fail more than the rest, and more "
        "than each simpler slice, at a false discovery rate of 5%. The test weights frequent words down, so "
        "a slice's lift can be near 1.",
        [
            Figure(
                "slices",
                "The slices that stand out most",
                "Lines are 95% intervals, not corrected for the search. The dashed line is the overall error "
                f"rate. {_CLICK}",
                errors.slice_rates,
                [row | {"overall": output["error_rate"]} for row in slices[:_MOST_BARS]],
            ),
            Table(
                "slices",
                "All weak slices",
                "Ordered by how far each stands out for its size. Click one for its sentences.",
                "slice tokens errors error_rate lift error_share q_value excess excess_p_value forms "
                "top_word",
                slices,
            ),
            Table(
                "word-slices",
                "Features that look hard because of one word",
                "These are findings about the word, not about the feature.",
                "word slice tokens error_rate word_tokens word_error_rate error_rate_without_word",
                words,
                folded=True,
            ),
        ],
    )


def _breakdowns(reader: Reader, output: Row) -> Section:
    def request(row: Row) -> str | None:
        if row["errors"] and row["dimension"] == "relation":
            return examples(relation=row["group"])
        return examples(slice=f"U:POS={row['group']}") if row["errors"] and _is_tag(row) else None

    rows = [
        row | dict.fromkeys(("examples", "group_examples"), request(row))
        for row in _rows(reader, "breakdowns", output)
    ]
    shapes = [
        row | {"panel": DIMENSIONS.get(row["dimension"], row["dimension"]), "overall": output["error_rate"]}
        for row in having(rows, "error_rate")
        if row["dimension"] not in ("all", "relation", "upos")
    ]
    return Section(
        "breakdowns",
        "Breakdowns",
        "Errors by properties of the gold arc. A word is wrong if its head or its relation is; subtypes do "
        "not count.",
        [
            Figure(
                "relations",
                "The relations with the most errors",
                f"Beside each bar is the relation's error rate, and the words that have it in gold. {_CLICK}",
                errors.relation_errors,
                [row for row in where(rows, dimension="relation") if row["errors"]][:_MOST_BARS],
            ),
            Figure(
                "breakdowns",
                "Error rate by the shape of the gold tree",
                "Lengths are in words. Lines are 95% intervals, where a group has 5 sentences or more. The "
                "dashed line is the overall error rate.",
                errors.breakdown_rates,
                shapes if output["errors"] else [],
            ),
            Table(
                "breakdowns",
                "All breakdowns",
                "Head, Label and Both split the wrong words by what is wrong.",
                "dimension group tokens errors error_rate head_only_errors label_only_errors "
                "head_and_label_errors predicted precision",
                rows,
                folded=True,
            ),
        ],
    )


def _is_tag(row: Row) -> bool:
    return bool(row["dimension"] == "upos" and row["group"] != "_")


def _confusions(reader: Reader, output: Row) -> Section:
    rows = _rows(reader, "confusions", output)
    weights: Counter[str] = Counter()
    for row in rows:
        weights.update({row["predicted_relation"]: 0} | {row["relation"]: row["errors"]})
    place = {relation: index for index, (relation, _) in enumerate(weights.most_common())}
    cells = [
        row
        | {"row": place[row["relation"]], "column": place[row["predicted_relation"]]}
        | dict.fromkeys(
            ("examples", "predicted_relation_examples"),
            examples(relation=row["relation"], predicted=row["predicted_relation"]),
        )
        for row in rows
    ]
    return Section(
        "confusions",
        "Confusions",
        "",
        [
            Figure(
                "confusions",
                "Wrong words by gold and predicted relation",
                "Correct words are left out. An outlined cell has the right relation, so it counts wrong "
                "heads. Click a cell for its sentences.",
                errors.confusion_matrix,
                cells,
            ),
            Table(
                "confusions",
                "The commonest confusions",
                "Where the two relations are the same, the head is wrong.",
                "relation predicted_relation errors",
                cells,
                folded=True,
                most_rows=20,
            ),
        ],
    )


def _prediction(reader: Reader, output: Row) -> Section:
    ablations = _rows(reader, "ablations", output)
    return Section(
        "prediction",
        "Predicting errors",
        "A classifier predicts which words are wrong from their gold features (Bollmann and Søgaard 2021). "
        "The more it gains from morphology, the more the errors follow morphology.",
        [
            Caution([f"No classifier was trained: {output['reason']}."] if output["reason"] else []),
            Table(
                "f1",
                "F1 of predicting the errors",
                "F1 rises with the error rate, so read it against F1 always. The interval holds the "
                "classifier's predictions fixed.",
                "f1_full f1_control f1_null f1_always delta_f1 corrected_gain gain_beyond_pos",
                having([output], "f1_full"),
            ),
            Table(
                "gains",
                "The gain against its null",
                "Extra features cost a forest F1, and let it recognise single words. The null keeps both "
                "effects, as it deals the same features out to other words. With 3 permutations, a gain of "
                "less than five times the null's SD may be noise. A thorough run adds p-values.",
                "learner measure control full_score control_score uncorrected_gain null_score null_sd gain "
                "permutations p_value",
                _rows(reader, "gains", output),
            ),
            importance_of(reader, output, "importance", "Importance of each category, against its floor"),
            Table(
                "importance",
                "Importance of all categories and parts of speech",
                EQ_2,
                "removed importance floor floor_sd held_out held_out_auc",
                ablations,
                folded=True,
            ),
            Table(
                "selections",
                "Stability selection",
                "How often the randomised lasso keeps each feature.",
                "feature selection_frequency",
                _rows(reader, "selections", output),
                folded=True,
            ),
        ],
    )


def _scores(reader: Reader, output: Row) -> Section:
    table = Table(
        "scores",
        "All metrics",
        "Intervals come from resampling sentences. CNC is LAS without punctuation and function relations; "
        "CLAS, MLAS and BLEX are those of the CoNLL 2018 shared task."
        if output["task"] == "udp"
        else "Intervals come from resampling sentences.",
        "metric score correct in_gold in_output reason",
        _rows(reader, "scores", output),
    )
    return Section("scores", "Scores", "", [table])
