"""Which encoding to train on, for one treebank or for all: the study of Rehbein et al. (2017)."""

from lingblame.report import charts
from lingblame.report.addresses import slug
from lingblame.report.document import Block, Figure, Section, Table
from lingblame.report.export import with_minus
from lingblame.report.reader import Reader, Row, grouped, having, where
from lingblame.report.sections.budget import cause_bars
from lingblame.report.sections.comparison import PAIRED, difference_row, is_significant
from lingblame.report.tables import widened

_COMPARISONS = {
    "way_back": ("las-change", "Change in LAS after converting back"),
    "shared_arcs": ("shared-arcs-change", "Change in UAS on the arcs that both encodings share"),
    "own_gold": ("own-gold-change", "Change in LAS, each against its own gold"),
}
_MOST_POINTS = 24
_COLOUR_LIMIT = 4


def encodings(reader: Reader, corpus: str | None) -> Section:
    """Without a corpus, for the whole study."""
    scores, tests = reader.rows("encoding_scores", corpus), reader.rows("encoding_comparisons", corpus)
    slices = [
        row | {"slice_href": reader.examples(row | {"system": row["orig"]}, row["slice"])}
        for row in reader.rows("encoding_slices", corpus)
    ]
    blocks: list[Block] = [
        *(_changes(reader, *_COMPARISONS[name], where(tests, comparison=name)) for name in _COMPARISONS),
        Table(
            "recommendations",
            "Which encoding to train on",
            "Chosen on dev, and confirmed or not on test. Each row is a test of its own: among many, a few "
            "gains come by luck.",
            "corpus parser comparison recommended verdict candidate dev_gain test_gain encodings seeds "
            "seed_sd",
            reader.rows("recommendations", corpus),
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
            "corpus parser encoding slice tokens orig_error_rate error_rate gap gap_elsewhere q_value",
            slices,
        ),
        *_paper_tables(scores),
        Table(
            "encoding-pairs",
            "Each encoding against orig",
            "On the shared arcs the score is UAS, and otherwise LAS.",
            "corpus parser encoding comparison seeds words change p_adjusted",
            tests,
            folded=True,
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


def advice_figure(reader: Reader, corpus: str | None, most: int) -> Figure | None:
    """The comparison that bears on the advice, if it is small enough for a first screen."""
    tests = grouped(reader.rows("encoding_comparisons", corpus), "comparison")
    name = next((name for name in _COMPARISONS if name in tests), None)
    if name is None or len(tests[name]) > most:
        return None
    return _changes(reader, "advice", _COMPARISONS[name][1], tests[name])


def _changes(reader: Reader, name: str, title: str, tests: list[Row]) -> Figure:
    caption = (
        f"What it can show: {tests[0]['supports'][0].lower()}{tests[0]['supports'][1:]}" if tests else ""
    )
    caption += " With one seed, the test leaves out luck in training." * any(
        row["seeds"] == 1 for row in tests
    )
    if len(tests) > _MOST_POINTS:
        chart = charts.grid("Points, against orig", "+", _COLOUR_LIMIT)
        return Figure(
            name,
            title,
            f"{caption} A star marks a significant change.",
            chart,
            _cells(reader, tests, "change"),
        )
    keys = [key for key in ("corpus", "parser") if len(grouped(tests, key)) > 1]
    points = [
        difference_row(
            ", ".join(row[key] for key in (*keys, "encoding")),
            row,
            "change",
            with_minus(f"{row['change']:+z.2f}"),
            reader.link("corpus", row) if "corpus" in keys else None,
        )
        for row in tests
    ]
    return Figure(name, title, f"{caption} {PAIRED}", charts.differences("Points, against orig"), points)


def _cells(reader: Reader, rows: list[Row], column: str) -> list[Row]:
    order = list(grouped(reader.rows("encodings"), "encoding"))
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
    caption = "The error budget with orig, less that in the encoding, each against its own gold."
    figures = [
        Figure(
            f"encoding-causes-{slug(parser)}-{slug(encoding)}",
            f"Why {parser} gains or loses with {encoding}",
            f"{caption} Lines are 95% intervals.",
            *cause_bars(reader, where(lines, parser=parser, encoding=encoding), "Points of LAS gained"),
        )
        for parser, encoding in candidates
    ]
    columns = "parser encoding cause_title change p_adjusted"
    return [
        *figures,
        Table("encoding-causes", "Why each encoding gains or loses", caption, columns, lines, folded=True),
    ]


def _paper_tables(scores: list[Row]) -> list[Table]:
    converted = [row for row in scores if row["encoding"] != "orig"]
    return [
        Table(
            "parser-scores",
            "Scores on the treebanks as they are (the paper's Table 2)",
            "Means over seeds.",
            *widened(where(scores, encoding="orig"), "corpus", "parser", "las_no_punct cnc"),
            folded=True,
        ),
        Table(
            "cnc-change",
            "CNC in each encoding, and its change (Table 3)",
            "Means over seeds, against gold in the same encoding.",
            *widened(converted, "corpus encoding", "parser", "cnc cnc_change"),
            folded=True,
        ),
        Table(
            "label-set-changes",
            "Changes by set of relations (Table 4)",
            "Each score against gold in the same encoding, less the score with orig.",
            "corpus parser encoding las_change las_no_punct_change cnc_change core_change non_core_change "
            "function_change",
            converted,
            folded=True,
        ),
        Table(
            "encoding-scores",
            "All scores (Tables 4 and 7)",
            "Means over seeds, against gold in the same encoding.",
            "corpus parser encoding seeds las las_no_punct cnc core non_core function",
            scores,
            folded=True,
        ),
    ]
