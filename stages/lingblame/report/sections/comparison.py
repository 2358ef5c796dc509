"""Systems side by side, within a corpus and across corpora. These lists also lead to the other pages."""

from collections import Counter, defaultdict

from lingblame.report import addresses, charts
from lingblame.report.charts import MOST_GRID_COLUMNS
from lingblame.report.document import Block, Column, Figure, Section, Table
from lingblame.report.reader import Reader, Row, grouped, having, where
from lingblame.report.sections.diagnosis import MOST_BARS, group_examples, label_rows
from lingblame.report.tables import bounds_of
from lingblame.report.terms import WRONG, Terms, old_definition
from lingblame.support.wording import capitalised, counted, listed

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


def comparison(reader: Reader, corpus: str, gap: list[Figure]) -> Section:
    metric, standings = reader.corpora[corpus]["metric"], reader.rows("standings", corpus)
    terms, introduction = Terms(reader, corpus), "Both sides of a comparison are resampled on the same text."
    if _has_encodings(standings):
        introduction += " An output in another encoding is converted back first."
    if has_seeds := any((row["seeds"] or 1) > 1 for row in standings):
        introduction += " The training runs of a system are averaged."
    points = [
        difference_row(
            row["system"] + " (!)" * bool(row["warning"]),
            row,
            "difference",
            terms.number(row["score"]),
            reader.link("system", row),
        )
        for row in having(standings, "score")
    ]
    blocks: list[Block] = [
        Figure(
            "standings",
            f"{capitalised(metric)} against the first system",
            f"{PAIRED} Each system's score is on the right."
            + " A warning undermines the scores marked (!)." * bool(having(standings, "warning")),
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
                *[Column("seeds", "Runs"), Column("seed_sd", "SD over runs")] * has_seeds,
                "warning",
            ],
            standings,
            folded=True,
            source="ranking comparisons",
        ),
        *gap,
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
            Column("q_value", "Adjusted p"),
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
        cells if len(outputs) > 1 and len(largest) > 1 and terms.word == terms.scale.item else [],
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
            *[terms.word_count(), WRONG, terms.rate()] * (terms.word == terms.scale.item),
            Column("interval_reason", "No interval"),
            "warning",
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
        f"{capitalised(terms.scale.items)} that nearly all systems get wrong",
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
        folded=True,
        source="hard_tokens",
    )
    return Section("hard-words", f"Hard {terms.scale.items}", "", [table])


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
            "Among those in the encoding orig. " * _has_encodings(outputs)
            + "Its lead may be chance: the corpus's page has the tests.",
            [
                "corpus language_name outputs system metric",
                score,
                Column("title", "Costliest cause"),
                Column("points", "Cost", ".3g") if has_units else "points",
                *[Column("loss_unit", "Unit")] * (len(grouped(rows, "loss_unit")) > 1 or has_units),
                "warning",
            ],
            sorted(rows, key=lambda row: not row["outputs"]),
            folded=len(rows) > MOST_BARS,
        ),
        Table(
            "outputs",
            "All outputs",
            _OWN_ENCODING * _has_encodings(outputs),
            ["corpus system metric", score, "warning"],
            outputs,
            folded=True,
        ),
    ]
    return Section("corpora", "Corpora", "Each corpus and each output has a page of its own.", tables)


def study_ranking(reader: Reader) -> Section:
    """One for each task. A system's name leads to its outputs."""
    tables, outputs = [], reader.rows("outputs")
    for task, rows in grouped(reader.rows("study_ranking"), "task").items():
        first, covered = rows[0]["first_corpus"], f"Over {counted(rows[0]['corpora'], 'corpus', 'corpora')}"
        if rows[0]["scope"] == "shared":
            placed = {row["system"] for row in having(rows, "place")}
            by_corpus = grouped(where(outputs, task=task), "corpus")
            names = [name for name, own in by_corpus.items() if placed <= {row["system"] for row in own}]
            covered += (
                f", the only ones that all systems share{f': {listed(names)}' * (len(names) <= MOST_BARS)}"
            )
        if has_missing := any(row["missing"] for row in rows):
            covered += ". As in a shared task, a missing output scores 0, unless lower is better"
        if len(having(rows, "place")) < len(rows):
            covered += ". A system that was run on other corpora than the rest has no place"
        terms, warned = (
            Terms(reader, first),
            Counter(row["system"] for row in having(where(outputs, task=task), "warning")),
        )
        columns: list[str | Column] = [
            "place system",
            terms.points("score", "Mean score"),
            Column("difference", "Against first", terms.signed, interval=True),
            *_RANKS,
            *[Column("missing", "Missing outputs")] * has_missing,
            Column("warned", "Outputs with a warning"),
        ]
        linked = [
            row
            | {"system_href": addresses.table("outputs", row["system"]), "warned": warned.get(row["system"])}
            for row in rows
        ]
        title = f"Ranking by mean {reader.corpora[first]['metric']}: {reader.task_title(task)}"
        name, source = f"ranking-{addresses.slug(task)}", "study_ranking study_comparisons"
        tables.append(Table(name, title, f"{covered}.", columns, linked * (len(rows) > 1), source=source))
    return Section("ranking", "Ranking", "These means say nothing about other corpora.", tables)


def _has_encodings(outputs: list[Row]) -> bool:
    return any(row["encoding"] != "orig" for row in outputs)
