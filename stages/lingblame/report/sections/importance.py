"""Section 5.3 of Bollmann and Søgaard (2021), over all outputs in the encoding orig."""

from lingblame.report.charts import importance as charts
from lingblame.report.document import Block, Figure, Section, Table
from lingblame.report.reader import Reader, Row, grouped, having, where
from lingblame.report.sections.prediction import language_step
from lingblame.report.wording import task_name

EQ_2 = (
    "Importance is the fall of F1 when a category is removed (Eq. 2 of Bollmann and Søgaard 2021). It is "
    "scored on the training data, so noise has some too: only what lies above the floor is evidence. A "
    "category that other features give away can lie at its floor and still matter."
)
_MOST_BARS = 12
_TOP_CATEGORIES = 10
_HEAT_MAP_ROWS = 20
_COLUMNS = "importance floor above_floor outputs languages"


def importance(reader: Reader) -> Section:
    tasks = grouped(having(reader.rows("importance_by_task"), "floor"), "task")
    blocks: list[Block] = []
    for task in sorted(tasks, key=lambda task: -max(row["outputs"] for row in tasks[task])):
        blocks += [
            Figure(
                f"importance-quartiles-{task}",
                f"The categories with the highest importance: {task_name(task)} (the paper's Figure 5)",
                "Ordered by mean importance. Boxes hold the middle half of the outputs that have the "
                "category, with the median in black; lines span the middle 90%. The floor is a median too.",
                charts.importance_quartiles,
                tasks[task][:_TOP_CATEGORIES],
            ),
            _heat_map(task, where(reader.rows("importance_by_language"), task=task)),
        ]
    blocks += [
        Table(
            "importance-by-task",
            "Mean importance of each category (Table 2)",
            "Means over the outputs that have the category. The paper multiplies them by 1,000.",
            f"task category {_COLUMNS}",
            reader.rows("importance_by_task"),
            folded=True,
        ),
        Table(
            "pos-importance",
            "Mean importance of each part of speech (Table 3)",
            "In a study with both parsing and semantic roles, these two count only the languages they share.",
            f"task upos {_COLUMNS}",
            reader.rows("pos_importance_by_task"),
            folded=True,
        ),
    ]
    return Section("importance", "Importance", EQ_2, blocks)


def importance_of(reader: Reader, output: Row, name: str, title: str) -> Figure:
    rows = having(where(reader.rows("ablations", output["corpus"], output["system"]), is_tag=False), "floor")
    largest = sorted(rows, key=lambda row: -max(row["importance"], row["floor"]))[:_MOST_BARS]
    return Figure(
        name,
        title,
        f"{EQ_2} Of the {len(largest)} largest, the furthest above its floor comes first. Lines are 95% "
        "intervals.",
        charts.importance_against_floor,
        [row for row in rows if row in largest],
    )


def _heat_map(task: str, rows: list[Row]) -> Figure:
    languages, categories = grouped(rows, "language_name"), grouped(rows, "category")
    weightiest = sorted(
        categories, key=lambda each: -sum(abs(row["above_floor"]) for row in categories[each])
    )
    shown = sorted(
        weightiest[:_HEAT_MAP_ROWS], key=lambda each: -sum(row["above_floor"] for row in categories[each])
    )
    known = {(row["category"], row["language_name"]): row for row in rows}
    gap = dict.fromkeys(rows[0] if rows else ())
    cells = [
        known.get((category, language), gap | {"category": category, "language_name": language})
        for category in shown
        for language in languages
    ]
    return Figure(
        f"importance-by-language-{task}",
        f"Category by language: {task_name(task)}",
        f"Importance less its floor, as a mean over the language's outputs, for the {len(shown)} categories "
        f"that depart from it most. Colours stop at ±{charts.HEAT_LIMIT}. A cross means that the language "
        "lacks the category. Single cells are not tested.",
        charts.importance_by_language,
        cells if len(languages) > 1 else [],
        {"step": language_step(max(1, len(languages)))},
    )
