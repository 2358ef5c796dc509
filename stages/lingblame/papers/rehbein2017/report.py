"""This study's part of the report: which encoding to train on, what it does to the trees, and why."""

from typing import NamedTuple

from lingblame.report import charts
from lingblame.report.addresses import examples, slug
from lingblame.report.document import (
    FEWEST_POINTS,
    Block,
    Brief,
    Column,
    Columns,
    Figure,
    Section,
    Table,
    Trees,
)
from lingblame.report.export import with_minus
from lingblame.report.reader import Reader, Row, grouped, having, where
from lingblame.report.sections.budget import cause_bars
from lingblame.report.sections.comparison import PAIRED, difference_row, is_significant
from lingblame.report.sections.summary import MOST_ROWS, shown_findings
from lingblame.report.tables import widened
from lingblame.report.terms import old_definition

_MOST_POINTS = 24
_COLOUR_LIMIT = 4


class _Comparison(NamedTuple):
    figure: str
    basis: str
    title: str
    shows: str


_COMPARISONS = {
    "way_back": _Comparison(
        "las-change",
        "the way back",
        "Change in LAS after converting back",
        "which encoding to train on, to get trees in the original scheme",
    ),
    "shared_arcs": _Comparison(
        "shared-arcs-change",
        "shared arcs",
        "Change in UAS on the arcs that both encodings share",
        "which encoding helps on the arcs that both have; nothing about the other arcs",
    ),
    "own_gold": _Comparison(
        "own-gold-change",
        "its own gold",
        "Change in LAS, each against its own gold",
        "which gold file is easier to reproduce; not which parser is better, since the two answer different "
        "questions",
    ),
}
_CONVERSIONS = {
    "cop": "The copula heads its predicate.",
    "prep": "The adposition heads its noun.",
    "coord": "Conjuncts and conjunctions form a chain.",
}
_MEASURES = {
    "dlm_ratio": ("DLM ratio", "The paper's Eq. 1. Above 1, arcs are shorter than in orig."),
    "ade_change": ("ADE change", "Arc direction entropy by the paper's Eq. 2, less that of orig."),
    "ade_per_type_change": ("Per-type ADE change", "The change in the sum of entropies over arc types."),
}
_SCORES = {
    "las": "LAS",
    "las_no_punct": "LAS w/o punct",
    "cnc": "CNC",
    "core": "Core",
    "non_core": "Non-core",
    "function": "Function",
}
_BASIS = Column("comparison", "Compared on", lambda name: _COMPARISONS[name].basis)


def share(reader: Reader) -> float:
    return len(grouped(_converted(reader, None), "corpus")) / max(len(reader.corpora), 1)


def briefs(reader: Reader, corpus: str | None) -> list[Block]:
    """Each parser's advice is given, however many there are."""
    rows = where(
        reader.rows("findings", corpus) if corpus else reader.rows("study_findings"), kind="encoding"
    )
    advice = where(rows, topic="recommendation")
    reasons = [row for row in rows if row["topic"] != "recommendation"]
    figure = _advice_figure(reader, corpus) if rows else None
    findings = shown_findings(reader, [*advice, *reasons], len(advice))
    return [Brief("Which encoding to train on", findings, figure=figure)]


def sections(reader: Reader, corpus: str | None) -> list[Section]:
    """Without a corpus, for the whole study."""
    if not _converted(reader, corpus):
        return []
    return [make(reader, corpus) for make in (_encodings, _conversions, _measures)]


def output_sections(reader: Reader, output: Row) -> list[Section]:
    return []


def _converted(reader: Reader, corpus: str | None) -> list[Row]:
    return sorted(
        (row for row in reader.rows("encodings", corpus) if row["encoding"] != "orig"),
        key=lambda row: row["order"],
    )


def _encodings(reader: Reader, corpus: str | None) -> Section:
    scores, tests = reader.rows("encoding_scores", corpus), reader.rows("encoding_comparisons", corpus)
    slices = [
        row | {"slice_href": reader.examples(row | {"system": row["orig"]}, row["slice"])}
        for row in reader.rows("encoding_slices", corpus)
    ]
    gains = [Column("dev_gain", write="+.2f"), Column("test_gain", write="+.2f", interval=True)]
    rates: list[str | Column] = [
        Column("baseline_error_rate", "With orig"),
        "error_rate",
        Column("difference", write="+.1%"),
        Column("difference_elsewhere", "Elsewhere", "+.1%"),
    ]
    blocks: list[Block] = [
        *(
            _changes(reader, each.figure, each, where(tests, comparison=name))
            for name, each in _COMPARISONS.items()
        ),
        Table(
            "recommendations",
            "Which encoding to train on",
            "Chosen on dev, and confirmed or not on test. Each row is a test of its own: among many, a few "
            "gains come by luck.",
            [
                "corpus parser",
                _BASIS,
                Column("recommended", "Train on"),
                "verdict candidate",
                *gains,
                "seeds",
            ],
            reader.rows("recommendations", corpus),
            source="recommendations",
        ),
        *(_causes(reader, corpus) if corpus else []),
        Figure(
            "cnc-change",
            "Change in CNC",
            "CNC is LAS on content relations. As in the paper, each encoding is scored against its own "
            "gold, so a gain may mean an easier test and not a better parse. These changes are not tested.",
            charts.grid("Points of CNC, against orig", "+", _COLOUR_LIMIT),
            _cells(reader, having(scores, "cnc_change"), "cnc_change"),
        ),
        Table(
            "encoding-slices",
            "Which errors an encoding removes or adds",
            "Slices that change more than the rest, on output converted back, at a false discovery rate of "
            "5%. A slice opens the errors of the parser that was trained on orig.",
            ["corpus parser encoding slice", Column("tokens", "Words"), *rates, "q_value"],
            slices,
            source="encoding_slices",
        ),
        *_paper_tables(scores),
        Table(
            "encoding-pairs",
            "Each encoding against orig",
            "On the shared arcs the score is UAS, and otherwise LAS.",
            [
                "corpus parser encoding",
                _BASIS,
                "seeds words",
                Column("difference", "Change", "+.2f", interval=True),
                "p_adjusted",
            ],
            tests,
            folded=True,
            source="encoding_comparisons",
        ),
    ]
    return Section(
        "encodings",
        "Encodings",
        "Each parser is trained on the treebank as it is (orig), and in other encodings. The built-in ones "
        "make heads of copulas (cop), adpositions (prep) or conjunctions (coord), as in Rehbein et al. "
        "(2017).",
        blocks if tests or having(scores, "cnc_change") else [],
    )


def _advice_figure(reader: Reader, corpus: str | None) -> Figure | None:
    """The comparison that bears on the advice, if it is small enough for a first screen."""
    tests = grouped(reader.rows("encoding_comparisons", corpus), "comparison")
    name = next((name for name in _COMPARISONS if name in tests), None)
    if name is None or len(tests[name]) > MOST_ROWS:
        return None
    return _changes(reader, "advice", _COMPARISONS[name], tests[name])


def _changes(reader: Reader, name: str, comparison: _Comparison, tests: list[Row]) -> Figure:
    title, caption = comparison.title, f"What it can show: {comparison.shows}."
    if any(row["seeds"] == 1 for row in tests):
        caption += " With one seed, the test leaves out luck in training."
    if len(tests) > _MOST_POINTS:
        chart, cells = (
            charts.grid("Points, against orig", "+", _COLOUR_LIMIT),
            _cells(reader, tests, "difference"),
        )
        return Figure(name, title, f"{caption} A star marks a significant change.", chart, cells)
    keys = [key for key in ("corpus", "parser") if len(grouped(tests, key)) > 1]
    points = [
        difference_row(
            ", ".join(row[key] for key in (*keys, "encoding")),
            row,
            "difference",
            with_minus(f"{row['difference']:+z.2f}"),
            reader.link("corpus", row) if "corpus" in keys else None,
        )
        for row in tests
    ]
    return Figure(name, title, f"{caption} {PAIRED}", charts.differences("Points, against orig"), points)


def _cells(reader: Reader, rows: list[Row], column: str) -> list[Row]:
    order = list(grouped(_converted(reader, None), "encoding"))
    return [
        {"label": f"{row['corpus']}, {row['parser']}", "column": row["encoding"], "value": row[column]}
        | {"remark": with_minus(f"{row[column]:+z.2f}") + "*" * ("p_adjusted" in row and is_significant(row))}
        | {"down": place, "across": order.index(row["encoding"]), "href": reader.link("corpus", row)}
        for place, row in enumerate(rows)
    ]


def _causes(reader: Reader, corpus: str) -> list[Block]:
    """Only each parser's candidate is drawn."""
    lines = reader.rows("encoding_budget", corpus)
    candidates = dict.fromkeys(
        (row["parser"], row["candidate"]) for row in reader.rows("recommendations", corpus)
    )
    caption = "The gap between orig and the encoding, each against its own gold." + old_definition(lines)
    figures = [
        Figure(
            f"encoding-causes-{slug(parser)}-{slug(encoding)}",
            f"Why {parser} gains or loses with {encoding}",
            f"{caption} Lines are 95% intervals.",
            *cause_bars(reader, where(lines, parser=parser, encoding=encoding), "Points of LAS gained"),
        )
        for parser, encoding in candidates
    ]
    table = Table(
        "encoding-causes",
        "Why each encoding gains or loses",
        caption,
        [
            "parser encoding",
            Column("title", "Cause"),
            Column("points", "Change", "+.2f", interval=True),
            "p_adjusted",
        ],
        lines,
        folded=True,
        source="encoding_budget",
    )
    return [*figures, table]


def _paper_tables(scores: list[Row]) -> list[Table]:
    converted = [row for row in scores if row["encoding"] != "orig"]
    plain = {key: Column(key, heading) for key, heading in _SCORES.items()}
    changes = [Column(f"{key}_change", heading, "+.2f") for key, heading in _SCORES.items()]
    cnc = [plain["cnc"], Column("cnc_change", "CNC change", "+.2f")]
    tables: dict[str, tuple[str, Columns, list[Row]]] = {
        "parser-scores": (
            "Scores on the treebanks as they are (the paper's Table 2)",
            *widened(
                where(scores, encoding="orig"), "corpus", "parser", [plain["las_no_punct"], plain["cnc"]]
            ),
        ),
        "cnc-change": (
            "CNC in each encoding, and its change (Table 3)",
            *widened(converted, "corpus encoding", "parser", cnc),
        ),
        "label-set-changes": (
            "Changes from orig, by set of relations (Table 4)",
            ["corpus parser encoding", *changes],
            converted,
        ),
        "encoding-scores": (
            "All scores (Tables 4 and 7)",
            ["corpus parser encoding seeds", *plain.values()],
            scores,
        ),
    }
    caption = "Means over seeds, against gold in the same encoding. CNC is LAS on content relations."
    return [
        Table(name, title, caption, columns, rows, folded=True, source="encoding_effects")
        for name, (title, columns, rows) in tables.items()
    ]


def _conversions(reader: Reader, corpus: str | None) -> Section:
    trips: list[Row] = [
        row | {"encoding_href": examples(row["corpus"], encoding=row["encoding"])}
        for row in having(reader.rows("encodings", corpus), "round_trip_las_no_punct")
    ]
    changed = grouped(where(_converted(reader, corpus), is_changed=True), "encoding")
    drawn = [
        each for each in changed if not _CONVERSIONS.keys() >= set(each.split("-")) or each in _CONVERSIONS
    ]
    lost = reader.rows("lost_sentences", corpus) if corpus else []
    blocks: list[Block] = [
        Trees(
            f"The encoding {encoding}, in {changed[encoding][0]['corpus']} (as in the paper's Figure 1)",
            " ".join(_CONVERSIONS.get(each, "") for each in encoding.split("-")),
            [examples(changed[encoding][0]["corpus"], encoding=encoding)],
        )
        for encoding in drawn or list(changed)[:1]
    ]
    losses = [100 - row["round_trip_las_no_punct"] for row in trips]
    cells = [
        {"label": row["corpus"], "column": row["encoding"], "down": place, "across": row["order"]}
        | {"value": loss, "remark": f"{loss:.2f}", "href": row["encoding_href"]}
        for place, (row, loss) in enumerate(zip(trips, losses, strict=True))
    ]
    kept = [Column(f"round_trip_{metric}_no_punct", metric.upper()) for metric in ("las", "uas")]
    blocks += [
        Figure(
            "round-trip",
            "What the round trip loses",
            "Gold test trees, converted and converted back, against themselves, without punctuation. What is "
            "lost here, a parser trained on the encoding loses too.",
            charts.grid("Points of LAS lost", ".1f"),
            cells if len(cells) >= FEWEST_POINTS else [],
        ),
        Table(
            "round-trip",
            "The round trip (Table 1)",
            "An encoding opens its sentences, before and after.",
            [
                "corpus train_sentences encoding",
                *kept,
                Column("affected_percent", "% affected", ".1f"),
                "failed_sentences",
            ],
            trips,
            folded=len(trips) > 12,
            source="encodings",
        ),
        Table(
            "round-trip-failures",
            "Sentences that do not come back",
            f"The shortest {len(lost)} of {lost[0]['total'] if lost else 0:,}. The table encodings has all.",
            ["encoding sentence", Column("sent_id", "Its id"), "text"],
            lost,
            folded=True,
        ),
    ]
    introduction = (
        "The code of Rehbein et al. (2017) is not available, so the built-in conversions are a "
        "reconstruction."
    )
    return Section("conversions", "Conversions", introduction, blocks)


def _measures(reader: Reader, corpus: str | None) -> Section:
    rows, regressions = reader.rows("encodings", corpus), [] if corpus else reader.rows("regressions")
    parsers = grouped(having(reader.rows("encoding_scores", corpus), "cnc_change"), "parser")
    blocks: list[Block] = [
        Figure(
            f"cnc-against-{field.replace('_', '-')}" + f"-{slug(parser)}" * bool(place),
            f"{heading}, against the change in CNC: {parser}",
            f"{meaning} One point for each treebank and encoding. An encoding with {FEWEST_POINTS} "
            "treebanks or more has its least-squares line, significant or not.",
            charts.scatter(heading, "Change in CNC", grouped(having(effects, field), "encoding")),
            _points(
                reader, having(effects, field), field, where(regressions, predictor=field, parser=parser)
            ),
        )
        for field, (heading, meaning) in _MEASURES.items()
        for place, (parser, effects) in enumerate(parsers.items())
    ]
    lengths = [
        Column("dependency_length", "Length"),
        Column("dlm_ratio", "DLM ratio"),
        Column("same_head_percent", "% same head", ".1f"),
    ]
    entropies = [
        Column("ade", "ADE", ".3f"),
        Column("ade_change", "ADE change", "+.3f"),
        Column("ade_per_type_change", "Per-type ADE change", "+.2f"),
        Column("ade_lexicalised_change", "Lexicalised ADE change", "+.4f"),
        Column("head_entropy_change", write="+.3f"),
    ]
    fit = [*(Column(key, write="+.2f") for key in ("slope", "intercept")), Column("r", "r", "+.2f")]
    blocks += [
        Table(
            "dependency-lengths",
            "Dependency length (the paper's Table 5)",
            "",
            ["corpus encoding measured_on", *lengths],
            rows,
            folded=True,
            source="encodings",
        ),
        Table(
            "entropies",
            "Entropy (Table 6)",
            "Eq. 2 does not reproduce the paper's table. The sum over arc types correlates with it, though "
            "on another scale.",
            ["corpus encoding", *entropies],
            rows,
            folded=True,
            source="encodings",
        ),
        Table(
            "regressions",
            "What goes with the change in CNC (sections 4.4 and 4.5, and footnote 12)",
            "One point for each treebank. The p-values are not corrected for the number of rows.",
            ["predictor other_parser parser encoding", Column("n", "Treebanks"), *fit, "p reason"],
            regressions,
            folded=True,
            source="regressions",
        ),
    ]
    introduction = "Do shorter arcs, or more predictable ones, explain what an encoding does?"
    return Section("measures", "Length and entropy", introduction, blocks)


def _points(reader: Reader, effects: list[Row], field: str, regressions: list[Row]) -> list[Row]:
    fitted = {row["encoding"] for row in having(regressions, "slope")}
    points = [
        {"label": row["corpus"], "group": row["encoding"], "x": row[field], "y": row["cnc_change"]}
        | {"fitted": row["encoding"] in fitted, "href": reader.link("corpus", row)}
        for row in effects
    ]
    return points if len(grouped(points, "label")) >= FEWEST_POINTS else []
