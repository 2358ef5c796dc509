"""The classifier of Bollmann and Søgaard (2021) on single outputs."""

from lingblame.report import charts
from lingblame.report.document import Brief, Caution, Figure, Finding, Section, Table
from lingblame.report.reader import Reader, Row, having, where
from lingblame.report.sections.diagnosis import MOST_BARS
from lingblame.support.wording import counted

EQ_2 = (
    "Importance is the fall of F1 when a category is removed (Eq. 2 of Bollmann and Søgaard 2021). It is "
    "scored on the training data, so noise has some too: only what lies above that floor is evidence. A "
    "category that other features give away can lie at its floor and still matter."
)
IMPORTANCE = "Fall of training F1 without the category"
FLOOR = "floor: the importance of shuffled features"
_INTRODUCTION = (
    "A classifier predicts which words are wrong from their features (Bollmann and Søgaard 2021). The more "
    "it gains from morphology, the more the errors follow morphology."
)
_F1 = "f1_full f1_control f1_null f1_always delta_f1 corrected_gain gain_beyond_pos"
_READING = (
    "F1 rises with the error rate, so read it against F1 always. The interval holds the predictions fixed."
)


def of_output(reader: Reader, output: Row) -> Section:
    ablations = reader.of("ablations", output)
    categories = having(where(ablations, is_tag=False), "floor")
    largest = sorted(categories, key=lambda row: -max(row["importance"], row["floor"]))[:MOST_BARS]
    bars = [
        {"label": row["removed"], "value": row["importance"], "marker": row["floor"]}
        | {"low": row["importance_low"], "high": row["importance_high"]}
        for row in categories
        if row in largest
    ]
    warnings = [row["text"] for row in where(reader.of("findings", output), topic="forest")]
    return Section(
        "prediction",
        "Predicting errors",
        _INTRODUCTION,
        [
            Caution([f"No classifier was trained: {output['reason']}."] if output["reason"] else warnings),
            Brief(
                "", [Finding(row["text"]) for row in where(reader.of("findings", output), kind="prediction")]
            ),
            Table("f1", "F1 of predicting the errors", _READING, _F1, having([output], "f1_full")),
            Table(
                "gains",
                "The gain against its null",
                "Extra features cost a forest F1, and let it recognise single words. The null keeps both "
                "effects, as it deals the same features out to other words. With 3 permutations, a gain of "
                "less than five times the null's SD may be noise. A thorough run adds p-values.",
                "learner measure control full_score control_score uncorrected_gain null_score null_sd gain "
                "permutations p_value",
                reader.of("gains", output),
                folded=True,
            ),
            Figure(
                "importance",
                "Importance of each category, against its floor",
                f"{EQ_2} Of the {len(bars)} largest, the furthest above its floor comes first. Lines are "
                "95% intervals.",
                charts.bars(IMPORTANCE, ".4f", marker=FLOOR),
                bars,
            ),
            Table(
                "importance",
                "Importance of all categories and parts of speech",
                "",
                "removed importance floor floor_sd held_out held_out_auc",
                ablations,
                folded=True,
            ),
            Table(
                "selections",
                "Stability selection",
                "How often the randomised lasso keeps each feature.",
                "feature selection_frequency",
                reader.of("selections", output),
                folded=True,
            ),
        ],
    )


def of_corpus(reader: Reader, corpus: str) -> Section:
    warnings = where(reader.rows("findings", corpus), topic="forest")
    table = Table(
        "f1", "The gain from morphology", _READING, f"system {_F1} reason", reader.rows("classifiers", corpus)
    )
    more = f" The same holds for {counted(len(warnings) - 1, 'more output')}." * (len(warnings) > 1)
    caution = Caution([f"{row['system']}: {row['text']}{more}" for row in warnings[:1]])
    return Section("prediction", "Predicting errors", _INTRODUCTION, [caution, table])
