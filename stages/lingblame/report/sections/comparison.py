"""Systems side by side, within a corpus and across corpora. These lists also lead to the other pages."""

from collections import defaultdict

from lingblame.report import addresses, charts
from lingblame.report.charts import MOST_GRID_COLUMNS
from lingblame.report.document import Block, Column, Figure, Section, Table
from lingblame.report.reader import Reader, Row, grouped, having, where
from lingblame.report.sections.diagnosis import group_examples, label_rows
from lingblame.report.tables import bounds_of
from lingblame.report.terms import WRONG, Terms, capitalised, old_definition

PAIRED = (
    "Lines are paired 95% intervals. A filled point is significant at 5%, after adjusting for the other "
    "tests."
)
ADJUSTED_P = Column("p_value", "Adjusted p")
"""For the tables whose only p-value is adjusted."""
_OWN_ENCODING = "Each is judged against gold in its own encoding, so compare scores only within one."
_RANKS = (Column("rank", "Best rank"), Column("worst_rank"))
_LEVEL = 0.05
_FEWEST_RANKED = 3


def difference_row(label: str, row: Row, column: str, remark: str, href: str | None = None) -> Row:
    """A row for `charts.differences`. One without a difference is what the others are set against."""
    verdict = "significant" if is_significant(row) else "not significant"
    low, high = bounds_of(row, column)
    return {
        "label": label,
        "value": row[column] or 0.0,
        "low": row[low],
        "high": row[high],
        "group": None if row[column] is None else verdict,
        "remark": remark,
        "href": href,
    }


def is_significant(row: Row) -> bool:
    """A table without `p_adjusted` has its `p_value` adjusted."""
    p_value = row["p_adjusted" if "p_adjusted" in row else "p_value"]
    return p_value is not None and p_value <= _LEVEL


def comparison(reader: Reader, corpus: str) -> Section:
    metric, standings = reader.corpora[corpus]["metric"], reader.rows("standings", corpus)
    terms, introduction = Terms(reader, corpus), "Both sides of a comparison are resampled on the same text."
    if _has_encodings(standings):
        introduction += " An output in another encoding is converted back first."
    if has_seeds := any((row["seeds"] or 1) > 1 for row in standings):
        introduction += " The training runs of a system are averaged."
    points = [
        difference_row(
            row["system"], row, "difference", terms.number(row["score"]), reader.link("system", row)
        )
        for row in having(standings, "score")
    ]
    blocks: list[Block] = [
        Figure(
            "standings",
            f"{capitalised(metric)} against the first system",
            f"{PAIRED} Each system's score is on the right.",
            charts.differences(f"Difference in {metric}"),
            points if len(points) >= _FEWEST_RANKED else [],
        ),
        Table(
            "standings",
            f"Ranking by {metric}",
            "The data allow any place from the best rank to the worst. The table comparisons has every pair.",
            [
                "place system",
                terms.points("score", "Score"),
                Column("difference", "Against first", terms.signed, interval=True),
                "p_adjusted",
                *_RANKS,
                *[Column("seeds"), Column("seed_sd", "Seed SD")] * has_seeds,
            ],
            standings,
            folded=len(standings) >= _FEWEST_RANKED,
            source="ranking comparisons",
        ),
        _labels(reader, corpus, terms),
        Table(
            "gaps",
            "The causes of each gap",
            "Each cause's share of what the system loses beyond the other."
            + old_definition(reader.rows("gaps", corpus)),
            ["system other", Column("title", "Cause"), terms.points(interval=True), ADJUSTED_P],
            [row for row in reader.rows("gaps", corpus) if row["total"] >= 0],
            folded=True,
            source="budget_gaps",
        ),
        _differing_slices(reader, corpus, terms),
    ]
    return Section("comparison", "Comparison", introduction, blocks if len(standings) > 1 else [])


def _differing_slices(reader: Reader, corpus: str, terms: Terms) -> Table:
    def errors_of_the_worse(row: Row) -> str | None:
        worse, better = (row["system"], row["other"])[:: 1 if row["difference"] > 0 else -1]
        return reader.examples(row | {"system": worse}, row["description"], other=better, count="items")

    return Table(
        "differing-slices",
        "Slices on which a system and the best differ most",
        "Each differs more than the rest of the corpus, at a false discovery rate of 5%.",
        [
            "system other",
            Column("description", "Slice"),
            terms.points("cost", "Cost"),
            terms.item_count(),
            terms.rate(),
            terms.rate("baseline_error_rate", "The other's"),
            terms.rate_difference("difference", "Gap"),
            terms.rate_difference("difference_elsewhere", "Gap elsewhere"),
            "q_value",
        ],
        [
            row | {"description_href": errors_of_the_worse(row)}
            for row in reader.rows("differing_slices", corpus)
        ],
        source="differing_slices",
    )


def _labels(reader: Reader, corpus: str, terms: Terms) -> Figure:
    outputs = where(reader.rows("outputs", corpus), encoding="orig", runs=None)
    rows: list[Row] = [
        row | {"down": place} for place, output in enumerate(outputs) for row in label_rows(reader, output)
    ]
    totals: dict[str, float] = defaultdict(float)
    for row in rows:
        totals[row["value"]] += row["tokens"] * row["error_rate"]
    largest = sorted(totals, key=lambda name: -totals[name])[:MOST_GRID_COLUMNS]
    cells = [
        {
            "label": row["system"],
            "column": row["value"],
            "down": row["down"],
            "across": largest.index(row["value"]),
            "value": row["error_rate"],
            "remark": terms.number(terms.scale.link.points * row["error_rate"], 0),
            "href": group_examples(reader, row, terms),
        }
        for row in rows
        if row["value"] in largest
    ]
    return Figure(
        "labels-by-system",
        f"{terms.rate_title} by gold {terms.label}",
        f"In percent of the {terms.words}. " * (not terms.is_continuous) + "Those that lose most come first.",
        charts.grid(terms.rate_title, terms.rate_format.replace(".1%", ".0%")),
        cells if len(outputs) > 1 and len(largest) > 1 else [],
    )


def outputs(reader: Reader, corpus: str) -> Section:
    rows, terms = reader.rows("outputs", corpus), Terms(reader, corpus)
    converted = _has_encodings(rows)
    table = Table(
        "outputs",
        "Scores",
        _OWN_ENCODING * converted,
        [
            f"system {'encoding' * converted} {'runs' * bool(having(rows, 'runs'))} metric",
            terms.points("score", "Score"),
            terms.word_count(),
            WRONG,
            "unaligned" * any(row["unaligned"] for row in rows),
            terms.rate(heading=capitalised(f"{terms.rate_name} of the {terms.words}")),
            Column("interval_reason", "No interval"),
        ],
        rows,
        source="error_rates",
    )
    return Section("outputs", "Outputs", "Each system has a page of its own.", [table])


def hard_words(reader: Reader, corpus: str) -> Section:
    rows: list[Row] = [
        row
        | {
            "form_href": addresses.examples(
                corpus, system=row["example"], at=f"{row['sentence']}:{row['position']}"
            )
        }
        for row in reader.rows("hard_words", corpus)
    ]
    terms = Terms(reader, corpus)
    table = Table(
        "hard-words",
        f"{capitalised(terms.words)} that nearly all systems get wrong",
        f"The first {len(rows)} of {rows[0]['total'] if rows else 0:,} that are wrong in at least 90% of the "
        "outputs; the table hard_tokens has all. They are hard cases, or mistakes in gold.",
        [
            "form",
            Column("sentence", capitalised(terms.sentence), str),
            "position",
            Column("upos", "POS"),
            "relation head systems",
            Column("wrong", "Wrong in"),
            Column("consensus_relation", "Their relation"),
            Column("consensus_head", "Their head"),
            Column("consensus", "Agreeing"),
        ],
        rows,
        source="hard_tokens",
    )
    return Section("hard-words", f"Hard {terms.words}", "", [table])


def corpora(reader: Reader) -> Section:
    outputs = reader.rows("outputs")
    causes = {(row["corpus"], row["system"]): row for row in reader.rows("top_causes")}
    best = {
        row["corpus"]: row | causes.get((row["corpus"], row["system"]), {})
        for row in where(outputs, is_best=True)
    }
    rows = [about | best.get(corpus, {}) for corpus, about in reader.corpora.items()]
    for row in rows:
        row["title_href"] = reader.losses(row, row["title"]) if "title" in row else None
    # A continuous loss has a unit of its own, which may be of any size.
    has_units = any(row["is_continuous"] for row in rows)
    score = Column("score", write=".4g" * has_units)
    tables = [
        Table(
            "corpora",
            "The best system of each corpus",
            "Among those in the encoding orig. "
            * _has_encodings(outputs)
            + "Its lead may not be significant: the corpus's page has the tests. Its costliest cause is the "
            "largest line of its budget that is counted or significant.",
            [
                "corpus language_name outputs system metric",
                score,
                Column("title", "Costliest cause"),
                Column("points", "Cost", ".3g") if has_units else "points",
                *[Column("loss_unit", "Unit")] * has_units,
            ],
            sorted(rows, key=lambda row: not row["outputs"]),
        ),
        Table(
            "outputs",
            "All outputs",
            _OWN_ENCODING * _has_encodings(outputs),
            ["corpus system metric", score],
            outputs,
            folded=True,
        ),
    ]
    return Section("corpora", "Corpora", "Each corpus and each output has a page of its own.", tables)


def study_ranking(reader: Reader) -> Section:
    blocks: list[Block] = []
    for task, rows in grouped(reader.rows("study_ranking"), "task").items():
        terms, metric = (
            Terms(reader, rows[0]["first_corpus"]),
            reader.corpora[rows[0]["first_corpus"]]["metric"],
        )
        title, name = reader.task_title(task), f"ranking-{addresses.slug(task)}"
        points = [
            difference_row(row["system"], row, "difference", terms.number(row["score"]))
            for row in having(rows, "place", "score")
        ]
        covered = f"Over {rows[0]['corpora']} corpora."
        if any(row["missing"] for row in rows):
            covered += " As in a shared task, a missing submission scores 0, unless lower is better."
        blocks += [
            Figure(
                name,
                f"Mean {metric} against the first system: {title}",
                f"{covered} {PAIRED}",
                charts.differences(f"Difference in mean {metric}"),
                points if len(points) >= _FEWEST_RANKED else [],
            ),
            Table(
                name,
                f"Ranking by mean {metric}: {title}",
                covered
                + " A system that was run on other corpora than the rest has no place."
                * (len(points) < len(rows)),
                [
                    "place system",
                    terms.points("score", "Mean score"),
                    "missing corpora",
                    Column("difference", "Against first", terms.signed, interval=True),
                    *_RANKS,
                ],
                rows if len(rows) > 1 else [],
                folded=len(points) >= _FEWEST_RANKED,
                source="study_ranking study_comparisons",
            ),
        ]
    introduction = (
        "Means over these corpora, against the original gold. They say nothing about other corpora. The "
        "table study_ranking also ranks by the corpora that all systems share."
    )
    return Section("ranking", "Ranking", introduction, blocks)


def _has_encodings(outputs: list[Row]) -> bool:
    return any(row["encoding"] != "orig" for row in outputs)
