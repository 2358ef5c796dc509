"""This study's part of the report: which encoding to train on, what it does to the trees, and why."""

from collections.abc import Iterator

import numpy as np

from lingblame.papers.rehbein2017.comparisons import OWN_GOLD, SHARED_ARCS, WAY_BACK
from lingblame.papers.rehbein2017.findings import KIND, described, meaning, signed
from lingblame.papers.statistics import grouped_mean
from lingblame.report import charts
from lingblame.report.addresses import examples, slug
from lingblame.report.document import (
    FEWEST_POINTS,
    Block,
    Brief,
    Column,
    Columns,
    Figure,
    Finding,
    Section,
    Table,
    Trees,
)
from lingblame.report.latex import prose
from lingblame.report.reader import Reader, Row, grouped, having, where
from lingblame.report.sections.budget import cause_bars
from lingblame.report.sections.comparison import difference_row, is_significant
from lingblame.report.tables import widened
from lingblame.report.terms import old_definition
from lingblame.report.text_tables import with_minus
from lingblame.support.wording import listed, visible

_MOST_FINDINGS = 3
_MOST_POINTS = 24
_COLOUR_LIMIT = 4
_SOURCE = "Rehbein et al. 2017"
_COMPARISONS = {
    WAY_BACK: ("las-change", "LAS after converting back", "Each output is scored against the original gold."),
    SHARED_ARCS: (
        "shared-arcs-change",
        "UAS on the shared arcs",
        "Only the words with the same gold head in both encodings are scored.",
    ),
    OWN_GOLD: (
        "own-gold-change",
        "LAS against its own gold",
        "This shows which gold file is easier to reproduce, and not which parser is better.",
    ),
}
"""The name of each one's figure, its score, and its caption. The fairest comes first."""
_AXIS = "Points gained over the original trees"
_SCORES = {
    "las": "LAS",
    "las_no_punct": "LAS without punctuation",
    "cnc": "CNC",
    "core": "Core",
    "non_core": "Non-core",
    "function": "Function",
}
_CNC = "CNC is LAS on content words, against gold in the same encoding."
_BASIS = Column("comparison", "Score", lambda name: _COMPARISONS[name][1])


def share(reader: Reader) -> float:
    """Nobody trains parsers on several encodings in passing."""
    converted = len(grouped(_converted(reader, None), "corpus")) / max(len(reader.corpora), 1)
    return (1 + converted) / 2 if reader.rows("encoding_comparisons") else 0


def briefs(reader: Reader, corpus: str | None) -> list[Block]:
    rows, _ = _findings(reader, corpus)
    advised = list(grouped(reader.rows("recommendations", corpus), "corpus"))
    page = reader.corpus_page(advised[0]) if len(advised) == 1 and not corpus else ""
    findings = [Finding(row["text"], f"{page}#encodings") for row in rows]
    figure = next(iter(_changes(reader, corpus)), None)
    return [Brief("Which encoding should you train on?", findings, figure=figure)]


def sections(reader: Reader, corpus: str | None) -> list[Section]:
    """Without a corpus, for the whole study. If only one corpus has encodings, its page has the details."""
    converted = grouped(_converted(reader, corpus), "corpus")
    if not converted or (corpus is None and len(converted) == 1):
        return []
    return [make(reader, corpus) for make in (_encodings, _conversions, _measures)]


def output_sections(reader: Reader, output: Row) -> list[Section]:
    return []


def methods(reader: Reader) -> Iterator[str]:
    if tests := reader.rows("encoding_comparisons"):
        parsers, encodings = (
            prose(visible(listed(list(grouped(tests, key))))) for key in ("parser", "encoding")
        )
        seeds = " to ".join(dict.fromkeys(str(end(row["seeds"] for row in tests)) for end in (min, max)))
        yield (
            rf"Following \citet{{rehbein-etal-2017-universal}}, we train {parsers} on the original trees "
            f"and on {encodings} (seeds: {seeds}). An encoding is chosen on the development set, and "
            "confirmed on the test set after converting back or, without a converter, on the shared arcs."
        )


def _findings(reader: Reader, corpus: str | None) -> tuple[list[Row], list[Row]]:
    """Those of the first screen, and the others. A corpus's first screen has only the advice."""
    rows = where(reader.rows("findings", corpus) if corpus else reader.rows("study_findings"), kind=KIND)
    rows.sort(key=lambda row: row["topic"] != "recommendation")
    most = min(_MOST_FINDINGS, len(where(rows, topic="recommendation") if corpus else rows))
    return rows[:most], rows[most:]


def _converted(reader: Reader, corpus: str | None) -> list[Row]:
    rows = (row for row in reader.rows("encodings", corpus) if row["encoding"] != "orig")
    return sorted(rows, key=lambda row: row["order"])


def _encodings(reader: Reader, corpus: str | None) -> Section:
    scores, tests = reader.rows("encoding_scores", corpus), reader.rows("encoding_comparisons", corpus)
    slices = [
        row | {"slice_href": reader.examples(row | {"system": row["orig"]}, row["slice"])}
        for row in reader.rows("encoding_slices", corpus)
    ]
    keys = "parser" if corpus else "corpus parser"
    _, further = _findings(reader, corpus)
    blocks: list[Block] = [
        Table(
            "recommendations",
            "The advice for each parser",
            "The best alternative is chosen on the development set, and advised only if the test set "
            "confirms its gain. Among many rows, a few gains come by luck.",
            [
                keys,
                Column("recommended", "Train on", lambda name: "the original" if name == "orig" else name),
                Column("candidate", "Best alternative"),
                _BASIS,
                Column("dev_gain", "Gain in development", "+.2f"),
                Column("test_gain", "Gain in test", "+.2f", interval=True),
                "seeds",
            ],
            reader.rows("recommendations", corpus),
            source="recommendations",
        ),
        Brief("", [Finding(row["text"], reader.evidence(row)) for row in further]),
        *_changes(reader, corpus)[1:],
        *(_causes(reader, corpus) if corpus else []),
        Table(
            "encoding-slices",
            "Which errors an encoding removes or adds",
            "Kinds of word that change more than the rest, at a false discovery rate of 5%.",
            [
                f"{keys} encoding slice",
                Column("tokens", "Words"),
                Column("baseline_error_rate", "Wrong before"),
                Column("error_rate", "Wrong after"),
                Column("difference", "Change", "+.1%"),
                Column("difference_elsewhere", "Change elsewhere", "+.1%"),
            ],
            slices,
            folded=True,
            source="encoding_slices",
        ),
        Table(
            "encoding-pairs",
            "Each encoding against the original",
            "",
            [
                f"{keys} encoding",
                _BASIS,
                "seeds words",
                Column("difference", "Change", "+.2f", interval=True),
                "p_adjusted",
            ],
            tests,
            folded=True,
            source="encoding_comparisons",
        ),
        *_score_tables(scores),
    ]
    names = [described(each) for each in grouped(_converted(reader, corpus), "encoding")]
    introduction = f"Parsers are trained on the original trees (orig) and on these: {'; '.join(names)}."
    has_runs = tests or having(scores, "cnc_change")
    return Section("encodings", "Encodings", introduction, blocks if has_runs else [])


def _changes(reader: Reader, corpus: str | None) -> list[Figure]:
    """A figure for each comparison that was made."""
    tests = grouped(reader.rows("encoding_comparisons", corpus), "comparison")
    return [
        Figure(name, f"What each encoding gains in {score}", f"{caption} {key}", chart, rows)
        for kind, (name, score, caption) in _COMPARISONS.items()
        if kind in tests
        for key, chart, rows in [_means(tests[kind]) or _single_changes(reader, tests[kind])]
    ]


def _means(tests: list[Row]) -> tuple[str, charts.Spec, list[Row]] | None:
    """Of each parser and encoding that has enough treebanks; None if none has."""
    bars = []
    for parser, own in grouped(tests, "parser").items():
        for encoding, rows in grouped(own, "encoding").items():
            if mean := grouped_mean(np.array([row["difference"] for row in rows]), np.arange(len(rows))):
                label = f"{parser}, {encoding} ({len(rows)} treebanks)"
                bars.append(vars(mean) | {"label": label, "remark": with_minus(signed(mean.value))})
    return ("Means over treebanks, with 95% intervals.", charts.bars(_AXIS, "+.2f"), bars) if bars else None


def _single_changes(reader: Reader, tests: list[Row]) -> tuple[str, charts.Spec, list[Row]]:
    keys = [key for key in ("corpus", "parser") if len(grouped(tests, key)) > 1]
    luck = " With one seed, they leave out luck in training." * any(row["seeds"] == 1 for row in tests)
    if len(tests) > _MOST_POINTS:
        order = list(grouped(_converted(reader, None), "encoding"))
        cells = [
            {"label": ", ".join(row[key] for key in keys), "column": row["encoding"], "down": place}
            | {"value": row["difference"], "across": order.index(row["encoding"])}
            | {"remark": with_minus(signed(row["difference"])) + "*" * is_significant(row)}
            for place, row in enumerate(tests)
        ]
        return f"Stars mark significant changes.{luck}", charts.grid(_AXIS, "+", _COLOUR_LIMIT), cells
    points = [
        difference_row(
            ", ".join([*(row[key] for key in keys), row["encoding"] if keys else _in_words(row["encoding"])]),
            row,
            "difference",
            with_minus(signed(row["difference"])),
            reader.link("corpus", row) if "corpus" in keys else None,
        )
        for row in tests
    ]
    return f"Lines are 95% intervals.{luck}", charts.differences(_AXIS), points


def _in_words(encoding: str) -> str:
    """Short enough for a chart."""
    return f"{encoding} (all as heads)" if "-" in encoding and meaning(encoding) else described(encoding)


def _causes(reader: Reader, corpus: str) -> list[Block]:
    """Only each parser's best alternative is drawn."""
    lines = reader.rows("encoding_budget", corpus)
    candidates = dict.fromkeys(
        (row["parser"], row["candidate"]) for row in reader.rows("recommendations", corpus)
    )
    caption = "The change in LAS by cause, each encoding against its own gold." + old_definition(lines)
    figures = [
        Figure(
            f"encoding-causes-{slug(parser)}-{slug(encoding)}",
            f"Why the parser “{parser}” gains or loses with {encoding}",
            f"{caption} Lines are 95% intervals.",
            *cause_bars(reader, where(lines, parser=parser, encoding=encoding), "Points of LAS gained"),
        )
        for parser, encoding in candidates
    ]
    change = Column("points", "Change", "+.2f", interval=True)
    table = Table(
        "encoding-causes",
        "Why each encoding gains or loses",
        caption,
        ["parser encoding", Column("title", "Cause"), change, "p_adjusted"],
        lines,
        folded=True,
        source="encoding_budget",
    )
    return [*(each for each in figures if len(each.rows) > 1), table]


def _score_tables(scores: list[Row]) -> list[Table]:
    converted = [row for row in scores if row["encoding"] != "orig"]
    plain = {key: Column(key, heading) for key, heading in _SCORES.items()}
    changes = [Column(f"{key}_change", heading, "+.2f") for key, heading in _SCORES.items()]
    original, cnc = where(scores, encoding="orig"), [plain["cnc"], Column("cnc_change", "CNC change", "+.2f")]
    tables: dict[tuple[str, str, int], tuple[Columns, list[Row]]] = {
        ("parser-scores", "Scores on the original trees", 2): widened(
            original, "corpus", "parser", [plain["las_no_punct"], plain["cnc"]]
        ),
        ("cnc-change", "CNC and its change", 3): widened(converted, "corpus encoding", "parser", cnc),
        ("label-set-changes", "Changes by relation", 4): (["corpus parser encoding", *changes], converted),
        ("encoding-scores", "All scores", 7): (["corpus parser encoding seeds", *plain.values()], scores),
    }
    return [
        Table(
            name,
            title,
            f"Means over seeds, as in Table {number} of {_SOURCE}. {_CNC}",
            *content,
            folded=True,
            source="encoding_effects",
        )
        for (name, title, number), content in tables.items()
    ]


def _conversions(reader: Reader, corpus: str | None) -> Section:
    trips: list[Row] = [
        row | {"encoding_href": examples(row["corpus"], encoding=row["encoding"])}
        for row in having(reader.rows("encodings", corpus), "round_trip_las_no_punct")
    ]
    changed = grouped(where(_converted(reader, corpus), is_changed=True), "encoding")
    single = [each for each in changed if "-" not in each or not meaning(each)]
    lost = reader.rows("lost_sentences", corpus) if corpus else []
    blocks: list[Block] = [
        *(
            Trees(
                f"The encoding {described(encoding)}, in {changed[encoding][0]['corpus']}",
                "",
                [examples(changed[encoding][0]["corpus"], encoding=encoding)],
            )
            for encoding in single or list(changed)[:1]
        ),
        Table(
            "round-trip",
            "What survives converting there and back",
            f"Gold test trees against themselves, without punctuation, as in Table 1 of {_SOURCE}. What is "
            "lost here, a parser trained on the encoding loses too.",
            [
                "corpus train_sentences encoding",
                *(Column(f"round_trip_{metric}_no_punct", metric.upper()) for metric in ("las", "uas")),
                Column("affected_percent", "% of words changed", ".1f"),
                Column("failed_sentences", "Sentences lost"),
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
    introduction = f"The built-in conversions are a reconstruction of those of {_SOURCE}."
    return Section("conversions", "Conversions", introduction, blocks)


def _measures(reader: Reader, corpus: str | None) -> Section:
    rows = reader.rows("encodings", corpus)
    regressions = [] if corpus else having(reader.rows("regressions"), "r")
    parsers = grouped(having(reader.rows("encoding_scores", corpus), "cnc_change"), "parser")
    measures = {
        "dlm_ratio": Column("dlm_ratio", "Ratio of arc lengths"),
        "ade_change": Column("ade_change", "Change in direction entropy", "+.3f"),
    }
    blocks: list[Block] = [
        Figure(
            f"cnc-against-{field.replace('_', '-')}" + f"-{slug(parser)}" * bool(place),
            f"{column.heading}, against the change in CNC of the parser “{parser}”",
            f"One point for each treebank and encoding, with least-squares lines, significant or not. {_CNC}",
            charts.scatter(column.heading, "Change in CNC", grouped(having(effects, field), "encoding")),
            _points(
                reader, having(effects, field), field, where(regressions, predictor=field, parser=parser)
            ),
        )
        for field, column in measures.items()
        for place, (parser, effects) in enumerate(parsers.items())
    ]
    lengths = [Column("dependency_length", "Length"), measures["dlm_ratio"]]
    entropies = [
        Column("ade", "Direction entropy", ".3f"),
        measures["ade_change"],
        Column("ade_per_type_change", "Summed over types", "+.2f"),
        Column("ade_lexicalised_change", "By word forms", "+.4f"),
        Column("head_entropy_change", "Change in head entropy", "+.3f"),
    ]
    fit = [*(Column(key, write="+.2f") for key in ("slope", "intercept")), Column("r", "r", "+.2f")]
    blocks += [
        Table(
            "dependency-lengths",
            "Dependency length",
            f"As in Table 5 of {_SOURCE}. A ratio above 1 means shorter arcs than in the original.",
            ["corpus encoding measured_on", *lengths, Column("same_head_percent", "% same head", ".1f")],
            rows,
            folded=True,
            source="encodings",
        ),
        Table(
            "entropies",
            "Entropy of the arcs' direction",
            f"By Eq. 2 of {_SOURCE}, which does not reproduce their Table 6. The sum over types follows it.",
            ["corpus encoding", *entropies],
            rows,
            folded=True,
            source="encodings",
        ),
        Table(
            "regressions",
            "What goes with the change in CNC",
            "One point for each treebank. The p-values are not corrected for the number of rows.",
            ["predictor other_parser parser encoding", Column("n", "Treebanks"), *fit, "p"],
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
