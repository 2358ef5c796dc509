"""Systems set against each other, within a corpus and across corpora."""

from collections import Counter

from lingblame.report.addresses import examples
from lingblame.report.charts.comparisons import differences
from lingblame.report.charts.errors import relations_by_system
from lingblame.report.document import Block, Figure, Section, Table
from lingblame.report.findings.corpus import gap_examples
from lingblame.report.findings.evidence import is_significant
from lingblame.report.reader import Reader, Row, grouped, having, where
from lingblame.report.wording import metric_name, task_name

_MOST_RELATIONS = 20
_PAIRED = "Lines are paired 95% intervals. A filled point is significant after adjusting for all pairs."


def difference_row(label: str, row: Row, column: str, remark: str = "", href: str | None = None) -> Row:
    """A row for the chart `differences`. One without a difference is what the others are set against."""
    verdict = "significant" if is_significant(row["p_adjusted"]) else "not significant"
    return {
        "label": label,
        "difference": row[column] or 0.0,
        "difference_low": row[f"{column}_low"],
        "difference_high": row[f"{column}_high"],
        "test": None if row[column] is None else verdict,
        "remark": remark,
        "href": href,
    }


def comparison(reader: Reader, corpus: str) -> Section:
    metric = metric_name(reader.corpora[corpus]["metric"])
    standings = reader.linked(reader.rows("standings", corpus))
    manner = ""
    if any(row["encoding"] != "orig" for row in standings):
        manner += " An output in another encoding is converted back first."
    if having(standings, "seeds"):
        manner += " A parser's seeds are averaged, under the name of the first."
    blocks: list[Block] = [
        Figure(
            "standings",
            f"{metric} against the first system",
            f"{_PAIRED} Each system's score is on the right. Click a point for the system's diagnosis.",
            differences,
            [
                difference_row(row["system"], row, "behind", f"{row['score']:.2f}", row["system_href"])
                for row in standings
            ],
            {"title": f"Difference in {metric}"},
        ),
        Table(
            "standings",
            f"Ranking by {metric}",
            "The data allow any place from the best rank to the worst.",
            "place system score behind rank worst_rank seeds seed_sd",
            standings,
            folded=len(standings) > 5,
        ),
        _relations(reader, corpus),
        Table(
            "differing-slices",
            "Slices on which a system and the best differ most",
            "Each differs more than the rest of the corpus, at a false discovery rate of 5%. Click one for "
            "the words that only the worse side has wrong.",
            "system other slice tokens error_rate other_error_rate gap gap_elsewhere q_value",
            [row | {"slice_examples": gap_examples(row)} for row in reader.rows("differing_slices", corpus)],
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
    introduction = f"Both sides of a comparison are resampled on the same sentences.{manner}"
    return Section("comparison", "Comparison", introduction, blocks if len(standings) > 1 else [])


def _relations(reader: Reader, corpus: str) -> Figure:
    def request(row: Row) -> str | None:
        return examples(system=row["system"], relation=row["group"]) if row["errors"] else None

    rows: list[Row] = [
        row | {"relation": row["group"], "examples": request(row)}
        for output in where(reader.rows("outputs", corpus), encoding="orig")
        for row in where(reader.rows("breakdowns", corpus, output["system"]), dimension="relation")
        if row["tokens"]
    ]
    totals: Counter[str] = Counter()
    for row in rows:
        totals[row["relation"]] += row["errors"]
    place = {name: index for index, (name, _) in enumerate(totals.most_common(_MOST_RELATIONS))}
    shown = sorted((row for row in rows if row["relation"] in place), key=lambda row: place[row["relation"]])
    return Figure(
        "relations-by-system",
        "Error rate by gold relation",
        "The relations with the most errors come first. Point at a cell for its counts and interval, and "
        "click it for its sentences.",
        relations_by_system,
        shown if len(grouped(rows, "system")) > 1 else [],
    )


def hard_words(reader: Reader, corpus: str) -> Section:
    rows = [
        row | {"word_examples": examples(system=row["example"], at=f"{row['sentence']}:{row['position']}")}
        for row in reader.rows("hard_words", corpus)
    ]
    table = Table(
        "hard-words",
        "Words that nearly all systems get wrong",
        f"The first {len(rows)} of {rows[0]['total'] if rows else 0:,} that are wrong in at least 90% of the "
        "outputs. They are hard cases, or mistakes in gold.",
        "word sentence position upos relation head outputs wrong_outputs consensus_relation consensus_head "
        "consensus",
        rows,
    )
    return Section("hard-words", "Hard words", "", [table])


def macro_ranking(reader: Reader) -> Section:
    """A parser that the study trains on some corpora only was not meant for the others, and is left out."""
    trained = {row["system"] for row in having(reader.rows("outputs"), "parser")}
    blocks: list[Block] = []
    for task, ranked in grouped(reader.rows("macro_ranking"), "task").items():
        rows = [row for row in ranked if not (row["missing"] and row["system"] in trained)]
        complete, metric = where(rows, missing=0), metric_name(ranked[0]["metric"])
        blocks += [
            Figure(
                f"ranking-{task}",
                f"Mean {metric} against the first system: {task_name(task)}",
                f"Only systems with an output for all {ranked[0]['corpora']} corpora. {_PAIRED}",
                differences,
                [
                    difference_row(row["system"], row, "behind", f"{row['macro_score']:.2f}")
                    for row in complete
                ]
                if len(complete) > 1 and not ranked[0]["missing"]
                else [],
                {"title": f"Difference in mean {metric}"},
            ),
            Table(
                f"ranking-{task}",
                f"Ranking by mean {metric}: {task_name(task)}",
                "As in a shared task, a missing output scores 0: where Missing is not 0, the mean says "
                "little about the system's quality.",
                "place system macro_score missing corpora behind rank worst_rank",
                rows if len(rows) > 1 else [],
                folded=len(complete) < len(rows),
            ),
        ]
    introduction = (
        "Means over these corpora, against the original gold. They say nothing about other corpora."
    )
    if trained:
        introduction += " Each encoding and seed of a parser counts as a system of its own."
    return Section("ranking", "Ranking", introduction, blocks)
