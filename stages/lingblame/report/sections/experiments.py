"""What a system gains when it is run again with one thing changed."""

from lingblame.report.addresses import slug
from lingblame.report.document import Column, Section, Table
from lingblame.report.reader import Reader, Row, grouped, having, where
from lingblame.report.sections.comparison import ADJUSTED_P
from lingblame.report.terms import Terms
from lingblame.support.wording import capitalised

_CHANGE = Column("title", "Change")


def gains_table(reader: Reader, output: Row, name: str) -> Table | None:
    """For the first screen."""
    measured = having(reader.of("experiments", output), "points")
    if not (rows := [row for row in measured if row["kind"] != "reference"]):
        return None
    baselines = {row["name"].removesuffix("_baseline"): row for row in where(measured, kind="reference")}
    terms = Terms(reader, output["corpus"])
    caption = "Measured by running the system again. The gains overlap, so they do not add up."
    if baselines:
        caption = "The bits for choosing among the known forms of a word's lemma, spread over all words."
    elif having(rows, "coverage"):
        caption += " A swap is set against a placebo, and both figures are for the share that was swapped."
    if having(rows, "rewrite_gain"):
        caption += " A rewrite's gain, and its placebo's, are against the original words."
    if where(rows, disagrees=True):
        caption += " Where the budget's estimate disagrees, go by the measurement."

    def rounded(points: float) -> str:
        return terms.number(points, 1)

    def note(row: Row) -> str | None:
        if row["rewrite_gain"] is not None:
            return f"placebo {rounded(row['placebo_gain'])}, so {rounded(row['points'])} against it"
        baseline = baselines.get(row["name"])
        return f"form counts alone need {rounded(baseline['points'])}" if baseline else _note(row)

    return Table(
        name,
        "What would gain most",
        caption,
        [
            _CHANGE,
            Column("points", f"Gain in {terms.scale.unit}", rounded, interval=True),
            Column("coverage", "Covered" if baselines else "Swapped", ".0%"),
            Column("estimate", "Budget's estimate", rounded),
            "note",
        ],
        [row | _against_original(row) | {"note": note(row)} for row in rows],
        source="experiments",
    )


def _against_original(row: Row) -> Row:
    """Its lead over a placebo that does harm is nothing that a system could gain."""
    own = {"points": row["rewrite_gain"], "low": row["rewrite_gain_low"], "high": row["rewrite_gain_high"]}
    return {} if row["rewrite_gain"] is None else own


def _note(row: Row) -> str | None:
    if row["disagrees"]:
        return "estimate too " + ("high" if row["estimate"] > row["points"] else "low")
    return "a forecast" if row["kind"] == "forecast" else None


def experiments(reader: Reader, output: Row) -> Section:
    terms, examples = (
        Terms(reader, output["corpus"]),
        reader.of("experiment_examples", reader.first_run(output)),
    )
    rows = [
        row | {"method": row["method"] or f"Not run: {reader.shareable(row['reason'])}."}
        for row in reader.of("experiments", output)
    ]
    methods = Table(
        "experiments",
        "All experiments",
        "",
        [
            Column("name", "Experiment"),
            terms.points(heading="Size" if where(rows, kind="reference") else "Gain", interval=True),
            ADJUSTED_P,
            terms.points("rewrite_gain", "Rewrite against original"),
            terms.points("placebo_gain", "Placebo against original"),
            "words",
            "method",
        ],
        rows,
        source="experiments",
    )
    shown = [
        Table(
            f"examples-{place}-{slug(name)}",
            f"Examples: {own[0]['title']}",
            "Short sentences that went the way of the whole result. Changed words are in brackets.",
            [
                Column("sentence", capitalised(terms.sentence)),
                "arm",
                "text",
                "errors",
                Column("answers", "Wrong answers"),
            ],
            own,
            folded=place > 1,
        )
        for place, (name, own) in enumerate(grouped(examples, "name").items(), 1)
    ]
    introduction = (
        "Each experiment runs the system in two arms that differ in one thing, and pairs them by sentence."
    )
    return Section("experiments", "Experiments", introduction, [methods, *shown])
