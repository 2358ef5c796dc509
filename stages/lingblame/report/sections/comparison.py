"""Systems set against each other, within a corpus and across corpora."""

from collections import Counter

from lingblame.report import addresses, charts
from lingblame.report.charts import MOST_GRID_COLUMNS
from lingblame.report.document import Block, Figure, Section, Table
from lingblame.report.reader import Reader, Row, grouped, having, where
from lingblame.report.sections.diagnosis import group_examples, label_rows

PAIRED = (
    "Lines are paired 95% intervals. A filled point is significant at 5%, after adjusting for the other "
    "tests."
)
_LEVEL = 0.05
_FEWEST_RANKED = 3


def difference_row(label: str, row: Row, column: str, remark: str, href: str | None = None) -> Row:
    """A row for `charts.differences`. One without a difference is what the others are set against."""
    verdict = "significant" if is_significant(row) else "not significant"
    bounds = {"low": row[f"{column}_low"], "high": row[f"{column}_high"]}
    group = None if row[column] is None else verdict
    return {
        "label": label,
        "value": row[column] or 0.0,
        **bounds,
        "group": group,
        "remark": remark,
        "href": href,
    }


def is_significant(row: Row) -> bool:
    return row["p_adjusted"] is not None and row["p_adjusted"] <= _LEVEL


def comparison(reader: Reader, corpus: str) -> Section:
    metric, standings = reader.corpora[corpus]["metric"], reader.rows("standings", corpus)
    manner = " An output in another encoding is converted back first." * any(
        row["encoding"] != "orig" for row in standings
    )
    manner += " A parser's seeds are averaged, under the name of the first." * bool(
        having(standings, "seeds")
    )
    points = [
        difference_row(row["system"], row, "behind", f"{row['score']:.2f}", reader.link("system", row))
        for row in standings
    ]
    blocks: list[Block] = [
        Figure(
            "standings",
            f"{metric} against the first system",
            f"{PAIRED} Each system's score is on the right.",
            charts.differences(f"Difference in {metric}"),
            points if len(points) >= _FEWEST_RANKED else [],
        ),
        Table(
            "standings",
            f"Ranking by {metric}",
            "The data allow any place from the best rank to the worst.",
            "place system score behind rank worst_rank seeds seed_sd",
            standings,
            folded=len(standings) >= _FEWEST_RANKED,
        ),
        _labels(reader, corpus),
        Table(
            "gaps",
            "The causes of each gap",
            "What a cause costs the system, less what it costs the other.",
            "system other cause_title cost p_adjusted",
            [row for row in reader.rows("gaps", corpus) if row["total"] >= 0],
            folded=True,
        ),
        Table(
            "differing-slices",
            "Slices on which a system and the best differ most",
            "Each differs more than the rest of the corpus, at a false discovery rate of 5%.",
            "system other slice cost tokens error_rate other_error_rate gap gap_elsewhere q_value",
            [
                row | {"slice_href": gap_examples(reader, row)}
                for row in reader.rows("differing_slices", corpus)
            ],
        ),
        Table(
            "pairs",
            f"Paired tests of {metric}",
            "Every two systems, the better first.",
            "system other difference p_value p_adjusted",
            reader.rows("pairs", corpus),
            folded=True,
        ),
    ]
    introduction = f"Both sides of a comparison are resampled on the same text.{manner}"
    return Section("comparison", "Comparison", introduction, blocks if len(standings) > 1 else [])


def gap_examples(reader: Reader, row: Row) -> str | None:
    """The errors of the side that is worse on a slice."""
    worse, better = (row["system"], row["other"]) if row["gap"] > 0 else (row["other"], row["system"])
    return reader.examples(row | {"system": worse}, row["slice"], other=better)


def _labels(reader: Reader, corpus: str) -> Figure:
    outputs = where(reader.rows("outputs", corpus), encoding="orig")
    rows: list[Row] = [
        row | {"down": place} for place, output in enumerate(outputs) for row in label_rows(reader, output)
    ]
    totals: Counter[str] = Counter()
    for row in rows:
        totals[row["group"]] += row["errors"]
    place = {name: index for index, (name, _) in enumerate(totals.most_common(MOST_GRID_COLUMNS))}
    cells = [
        {"label": row["system"], "column": row["group"], "down": row["down"], "across": place[row["group"]]}
        | {
            "value": row["error_rate"],
            "remark": f"{100 * row['error_rate']:.0f}",
            "href": group_examples(reader, row),
        }
        for row in rows
        if row["group"] in place
    ]
    return Figure(
        "labels-by-system",
        f"Error rate by gold {reader.corpora[corpus]['label_title']}",
        "In percent. Those with the most errors come first.",
        charts.grid("Error rate", ".0%"),
        cells if len(outputs) > 1 and len(place) > 1 else [],
    )


def hard_words(reader: Reader, corpus: str) -> Section:
    rows = [
        row
        | {
            "word_href": addresses.examples(
                corpus, system=row["example"], at=f"{row['sentence']}:{row['position']}"
            )
        }
        for row in reader.rows("hard_words", corpus)
    ]
    table = Table(
        "hard-words",
        "Words that nearly all systems get wrong",
        f"The first {len(rows)} of {rows[0]['total'] if rows else 0:,} that are wrong in at least 90% of the "
        "outputs; the view hard_tokens has all. They are hard cases, or mistakes in gold.",
        "word sentence position upos label head outputs wrong_outputs consensus_relation consensus_head "
        "consensus",
        rows,
    )
    return Section("hard-words", "Hard words", "", [table])


def macro_ranking(reader: Reader) -> Section:
    blocks: list[Block] = []
    for task, rows in grouped(reader.rows("macro_ranking"), "task").items():
        everywhere, shared = where(rows, scope="all"), where(rows, scope="shared")
        metric, title, name = rows[0]["metric"], reader.task_title(task), f"ranking-{addresses.slug(task)}"
        is_whole = all(row["place"] and not row["missing"] for row in everywhere)
        drawn = everywhere if is_whole else shared
        blocks += [
            Figure(
                name,
                f"Mean {metric} against the first system: {title}",
                f"Over the {drawn[0]['corpora'] if drawn else 0} corpora that all systems share. {PAIRED}",
                charts.differences(f"Difference in mean {metric}"),
                [difference_row(row["system"], row, "behind", f"{row['macro_score']:.2f}") for row in drawn]
                if len(drawn) >= _FEWEST_RANKED
                else [],
            ),
            Table(
                name,
                f"Ranking by mean {metric}: {title}",
                "As in a shared task, a missing submission scores 0, unless lower is better. A system that "
                "was run on other corpora than the rest has no place.",
                "place system macro_score missing corpora behind rank worst_rank",
                everywhere if len(everywhere) > 1 else [],
                folded=len(drawn) >= _FEWEST_RANKED,
            ),
            Table(
                f"shared-{name}",
                f"Ranking on the corpora that all systems share: {title}",
                "",
                "place system macro_score corpora behind rank worst_rank",
                [] if is_whole else shared,
                folded=True,
            ),
        ]
    introduction = (
        "Means over these corpora, against the original gold. They say nothing about other corpora."
    )
    return Section("ranking", "Ranking", introduction, blocks)
