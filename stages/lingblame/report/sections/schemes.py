"""The study of Rehbein et al. (2017), for one treebank or for all."""

from lingblame.report.addresses import examples
from lingblame.report.charts import schemes as charts
from lingblame.report.charts.comparisons import differences
from lingblame.report.columns import COLUMNS
from lingblame.report.document import Block, Figure, Section, Table, Trees
from lingblame.report.findings.evidence import MIN_POINTS, is_significant
from lingblame.report.reader import Reader, Row, grouped, having, where
from lingblame.report.sections.comparison import difference_row
from lingblame.report.tables import widened

_CONVERSIONS = {
    "cop": "The copula heads its predicate.",
    "prep": "The adposition heads its noun.",
    "coord": "Conjuncts and conjunctions form a chain.",
}


def schemes(reader: Reader, corpus: str | None = None) -> list[Section]:
    """Without a corpus, for the whole study."""
    if not reader.rows("round_trips", corpus):
        return []
    return [_encodings(reader, corpus), _conversions(reader, corpus), _measures(reader, corpus)]


def _encodings(reader: Reader, corpus: str | None) -> Section:
    scores, pairs = (
        reader.linked(reader.rows(each, corpus)) for each in ("encoding_scores", "encoding_pairs")
    )
    changes = having(scores, "cnc_change")
    slices = [
        row | {"slice_examples": examples(row["corpus"], encoding=row["encoding"], slice=row["slice"])}
        for row in reader.linked(reader.rows("encoding_slices", corpus))
    ]
    blocks: list[Block] = [
        Figure(
            "cnc-change",
            "Change in CNC",
            "CNC is LAS on content relations. As in the paper, each encoding is scored against its own "
            "gold, so a gain may mean an easier test and not a better parse. These changes are not tested.",
            charts.changes,
            [_cell(row, "cnc_change") for row in changes],
            _in_order(reader) | {"title": "Points of CNC, against orig"},
        ),
        _converted_back(reader, pairs),
        Table(
            "recommendations",
            "Which encoding to train on",
            "Chosen by LAS on dev and confirmed or not on test, on output converted back. Each row is a test "
            "of its own: among many, a few gains come by luck.",
            "corpus parser recommended verdict candidate dev_gain test_gain encodings seeds seed_sd",
            reader.linked(reader.rows("recommendations", corpus)),
        ),
        Table(
            "encoding-slices",
            "Which errors an encoding removes or adds",
            "Slices that change more than the rest, on output converted back, at a false discovery rate of "
            "5%. REL is the gold relation in orig. Click a slice to see what the conversion does to its "
            "sentences.",
            "corpus parser encoding slice tokens orig_error_rate error_rate gap gap_elsewhere q_value",
            slices,
        ),
        *_paper_tables(scores),
        Table(
            "encoding-pairs",
            "LAS after converting back",
            "Each encoding against orig, on the original gold.",
            "corpus parser encoding seeds back_change p_adjusted",
            pairs,
            folded=True,
        ),
    ]
    return Section(
        "encodings",
        "Encodings",
        "Each parser is trained on the treebank as it is (orig), and with function words as heads (Rehbein "
        "et al. 2017): copulas (cop), adpositions (prep), conjunctions (coord), or several of these.",
        blocks if changes or pairs else [],
    )


def _in_order(reader: Reader) -> dict[str, str]:
    return {"encodings": " ".join(row["encoding"] for row in reader.rows("encodings"))}


def _cell(row: Row, column: str, mark: str = "") -> Row:
    return row | {"change": row[column], "label": f"{row[column]:+z.2f}{mark}", "href": row["corpus_href"]}


def _converted_back(reader: Reader, pairs: list[Row]) -> Figure:
    title = "Change in LAS after converting back"
    caption = "What a user of the original scheme gains."
    luck = " With one seed, the test leaves out luck in training." * any(
        (row["seeds"] or 1) == 1 for row in pairs
    )
    if len(grouped(pairs, "corpus")) > 1:
        return Figure(
            "las-change",
            title,
            f"{caption} A star marks a change that is significant after adjusting within the treebank.{luck}",
            charts.changes,
            [_cell(row, "back_change", "*" * is_significant(row["p_adjusted"])) for row in pairs],
            _in_order(reader) | {"title": "Points of LAS, against orig"},
        )
    return Figure(
        "las-change",
        " in ".join([title, *grouped(pairs, "corpus")]),
        f"{caption} Lines are paired 95% intervals. A filled point is significant after adjusting for all "
        f"pairs of outputs.{luck}",
        differences,
        [
            difference_row(
                f"{row['parser']}, {row['encoding']}", row, "back_change", f"{row['back_change']:+z.2f}"
            )
            for row in pairs
        ],
        {"title": "Points of LAS, against orig"},
    )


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


def _conversions(reader: Reader, corpus: str | None) -> Section:
    trips = [
        row
        | {"href": row["corpus_href"], "encoding_examples": examples(row["corpus"], encoding=row["encoding"])}
        for row in reader.linked(reader.rows("round_trips", corpus))
    ]
    changed = grouped((row for row in trips if row["affected_percent"]), "encoding")
    drawn = [each for each in changed if each in _CONVERSIONS] or list(changed)[:1]
    lost = reader.rows("round_trip_failures", corpus) if corpus else []
    blocks: list[Block] = [
        Trees(
            f"The conversion {encoding}, in {changed[encoding][0]['corpus']} (as in the paper's Figure 1)",
            " ".join(_CONVERSIONS.get(each, "") for each in encoding.split("-")) + " Coloured arcs differ.",
            changed[encoding][0]["encoding_examples"],
        )
        for encoding in drawn
    ]
    blocks += [
        Figure(
            "round-trip",
            "What survives the round trip",
            "Gold test trees, converted and converted back, against themselves, without punctuation. What is "
            "lost here, a parser trained on the encoding loses too.",
            charts.round_trip,
            having(trips, "round_trip_las"),
            _in_order(reader),
        ),
        Table(
            "round-trip",
            "The round trip (Table 1)",
            "Click an encoding to see sentences before and after it.",
            "corpus encoding round_trip_las round_trip_uas affected_percent failed_sentences",
            trips,
            folded=len(trips) > 12,
        ),
        Table(
            "round-trip-failures",
            "Sentences that do not come back",
            f"The shortest {len(lost)} of {lost[0]['total'] if lost else 0:,}.",
            "encoding sentence sent_id line wrong_words text",
            lost,
            folded=True,
        ),
    ]
    introduction = "The code of Rehbein et al. (2017) is not available, so these rules are a reconstruction."
    return Section("conversions", "Conversions", introduction, blocks)


def _measures(reader: Reader, corpus: str | None) -> Section:
    measures = reader.linked(reader.rows("encoding_measures", corpus))
    regressions = [] if corpus else reader.rows("regressions")
    effects = reader.linked(reader.rows("encoding_effects", corpus))
    titles = {
        "dlm_ratio": "Dependency length",
        "ade_change": "Arc direction entropy by Eq. 2",
        "ade_per_type_change": "Arc direction entropy summed over arc types",
    }
    blocks: list[Block] = [
        Figure(
            f"cnc-against-{field.replace('_', '-')}",
            f"{title}, against the change in CNC",
            f"{COLUMNS[field].heading}: {COLUMNS[field].meaning} One point for each treebank and encoding. "
            f"An encoding with {MIN_POINTS} treebanks or more has its least-squares line, significant or "
            "not.",
            charts.change_against_measure,
            _points(having(effects, field), where(regressions, predictor=field)),
            _in_order(reader) | {"field": field, "title": COLUMNS[field].heading},
        )
        for field, title in titles.items()
    ]
    blocks += [
        Table(
            "dependency-lengths",
            "Dependency length (the paper's Table 5)",
            "",
            "corpus encoding measured_on dependency_length dlm_ratio",
            measures,
            folded=True,
        ),
        Table(
            "entropies",
            "Entropy (Table 6)",
            "Eq. 2 does not reproduce the paper's table. The sum over arc types correlates with it, though "
            "on another scale.",
            "corpus encoding ade ade_change ade_per_type_change ade_lexicalised_change head_entropy_change",
            measures,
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
    ]
    introduction = "Do shorter arcs, or more predictable arc directions, explain what an encoding does?"
    return Section("measures", "Length and entropy", introduction, blocks)


def _points(effects: list[Row], regressions: list[Row]) -> list[Row]:
    fitted = {(row["parser"], row["encoding"]) for row in having(regressions, "slope")}
    return [
        row | {"fitted": (row["parser"], row["encoding"]) in fitted, "href": row["corpus_href"]}
        for row in effects
    ]
