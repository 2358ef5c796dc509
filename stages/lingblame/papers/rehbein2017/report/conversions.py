"""What the encodings do to the gold trees, and whether that explains the parsers' gains."""

from lingblame.report import charts
from lingblame.report.addresses import examples, slug
from lingblame.report.columns import COLUMNS
from lingblame.report.document import FEWEST_POINTS, Block, Figure, Section, Table, Trees
from lingblame.report.reader import Reader, Row, grouped, having, where

_CONVERSIONS = {
    "cop": "The copula heads its predicate.",
    "prep": "The adposition heads its noun.",
    "coord": "Conjuncts and conjunctions form a chain.",
}
_MEASURES = {
    "dlm_ratio": "Dependency length",
    "ade_change": "Arc direction entropy by Eq. 2",
    "ade_per_type_change": "Arc direction entropy summed over arc types",
    "annotation_forecast": "Unusual arcs",
}


def conversions(reader: Reader, corpus: str | None) -> Section:
    """Without a corpus, for the whole study."""
    trips = [
        row | {"encoding_href": examples(row["corpus"], encoding=row["encoding"])}
        for row in reader.rows("round_trips", corpus)
    ]
    changed = grouped(where(reader.rows("encodings", corpus), is_changed=True), "encoding")
    drawn = [
        each for each in changed if not _CONVERSIONS.keys() >= set(each.split("-")) or each in _CONVERSIONS
    ]
    lost = reader.rows("round_trip_failures", corpus) if corpus else []
    blocks: list[Block] = [
        Trees(
            f"The encoding {encoding}, in {changed[encoding][0]['corpus']} (as in the paper's Figure 1)",
            " ".join(_CONVERSIONS.get(each, "") for each in encoding.split("-")),
            [examples(changed[encoding][0]["corpus"], encoding=encoding)],
        )
        for encoding in drawn or list(changed)[:1]
    ]
    cells = [
        {"label": row["corpus"], "column": row["encoding"], "down": place, "across": row["order"]}
        | {
            "value": 100 - row["round_trip_las"],
            "remark": f"{100 - row['round_trip_las']:.2f}",
            "href": row["encoding_href"],
        }
        for place, row in enumerate(having(trips, "round_trip_las"))
    ]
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
            "corpus encoding round_trip_las round_trip_uas affected_percent failed_sentences",
            trips,
            folded=len(trips) > 12,
        ),
        Table(
            "round-trip-failures",
            "Sentences that do not come back",
            f"The shortest {len(lost)} of {lost[0]['total'] if lost else 0:,}; the table "
            "round_trip_failures has all.",
            "encoding sentence sent_id line wrong_words text",
            lost,
            folded=True,
        ),
    ]
    introduction = (
        "The code of Rehbein et al. (2017) is not available, so the built-in conversions are a "
        "reconstruction."
    )
    return Section("conversions", "Conversions", introduction, blocks)


def measures(reader: Reader, corpus: str | None) -> Section:
    rows, regressions = reader.rows("encoding_measures", corpus), [] if corpus else reader.rows("regressions")
    parsers = grouped(reader.rows("encoding_effects", corpus), "parser")
    blocks: list[Block] = [
        Figure(
            f"cnc-against-{field.replace('_', '-')}" + f"-{slug(parser)}" * bool(place),
            f"{title}, against the change in CNC: {parser}",
            f"{COLUMNS[field].meaning} One point for each treebank and encoding. An encoding with "
            f"{FEWEST_POINTS} treebanks or more has its least-squares line, significant or not.",
            charts.scatter(
                COLUMNS[field].heading, "Change in CNC", grouped(having(effects, field), "encoding")
            ),
            _points(
                reader, having(effects, field), field, where(regressions, predictor=field, parser=parser)
            ),
        )
        for field, title in _MEASURES.items()
        for place, (parser, effects) in enumerate(parsers.items())
    ]
    blocks += [
        Table(
            "dependency-lengths",
            "Dependency length (the paper's Table 5)",
            "",
            "corpus encoding measured_on dependency_length dlm_ratio same_head_percent",
            rows,
            folded=True,
        ),
        Table(
            "entropies",
            "Entropy (Table 6)",
            "Eq. 2 does not reproduce the paper's table. The sum over arc types correlates with it, though "
            "on another scale.",
            "corpus encoding ade ade_change ade_per_type_change ade_lexicalised_change head_entropy_change",
            rows,
            folded=True,
        ),
        Table(
            "regressions",
            "Regressions of the change in CNC (sections 4.4 and 4.5)",
            "One point for each treebank. The p-values are not corrected for the number of rows.",
            "predictor parser encoding points slope intercept r p_value reason",
            regressions,
            folded=True,
        ),
        Table(
            "parser-correlations",
            "Whether two parsers gain on the same treebanks (footnote 12)",
            "",
            "encoding parser other_parser points rho p_value reason",
            [] if corpus else reader.rows("parser_correlations"),
            folded=True,
        ),
        Table(
            "predictor-contrasts",
            "Whether predictable annotation explains the gain better than entropy",
            "One point for each treebank. The p-values are not corrected for the number of rows.",
            "parser encoding outcome predictor points r p_value entropy_r p_difference reason",
            [] if corpus else reader.rows("predictor_contrasts"),
            folded=True,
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
