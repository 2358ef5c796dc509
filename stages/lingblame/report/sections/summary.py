"""The first screen of each page: scores, one picture, and the first rows of the view `findings`."""

from collections.abc import Iterable

from lingblame.report.addresses import slug
from lingblame.report.document import Block, Brief, Caution, Finding, Score, Section
from lingblame.report.reader import Reader, Row, where
from lingblame.report.sections.budget import budget_figure, gap_figure
from lingblame.report.sections.experiments import gains_table, led_by_measurements
from lingblame.report.sections.inputs import folded
from lingblame.report.terms import Terms
from lingblame.support.wording import counted, interval

MOST_FINDINGS = 5
_ELSEWHERE = ("warning", "prediction")
_MOST_FEATURED = 2
_MOST_NOTES = 3
MOST_ROWS = 12
# A study of up to this many corpora has the best system of each on its first page.
_FEW_CORPORA = 4


def first_screen(reader: Reader) -> Section:
    if len(reader.corpora) != 1:
        return study_summary(reader)
    (corpus,) = reader.corpora
    outputs = reader.rows("outputs", corpus)
    return output_summary(reader, outputs[0]) if len(outputs) == 1 else corpus_summary(reader, corpus)


def featured(reader: Reader, corpus: str) -> list[Row]:
    """The systems that stand for the corpus: the best two in the encoding orig."""
    outputs = reader.rows("outputs", corpus)
    plain = [row for row in outputs if row["is_best"] or (row["encoding"] == "orig" and not row["is_run"])]
    return sorted(plain or outputs, key=lambda row: (not row["is_best"], row["place"] or len(outputs)))[
        :_MOST_FEATURED
    ]


def output_summary(reader: Reader, output: Row) -> Section:
    corpus, system = output["corpus"], output["system"]
    notes = [row for row in reader.rows("notes", corpus) if row["system"] in (None, system)]
    failures = [_failures(reader, corpus)] if reader.corpora[corpus]["outputs"] == 1 else []
    return _section([_brief(reader, output, "", "budget"), *failures, _notes(reader, corpus, notes)])


def corpus_summary(reader: Reader, corpus: str) -> Section:
    outputs = featured(reader, corpus)
    if not outputs:
        return _section([Caution(["No output was given for this corpus, and no parser was trained on it."])])
    briefs = [_brief(reader, each, each["system"], f"budget-{slug(each['system'])}") for each in outputs]
    if len(outputs) > 1:
        # Two systems are there to be compared. Of many, the best comes first.
        is_pair = len(where(reader.rows("standings", corpus), encoding="orig")) == 2
        briefs.insert(0 if is_pair else 1, _gap(reader, *outputs))
    of_papers = [block for paper in reader.papers for block in paper.briefs(reader, corpus)]
    return _section(
        [*of_papers, *briefs, _failures(reader, corpus), _notes(reader, corpus, reader.rows("notes", corpus))]
    )


def study_summary(reader: Reader) -> Section:
    """A few corpora say more one by one than together, so then their budgets come first."""
    findings = reader.rows("study_findings")
    few = reader.corpora if len(reader.corpora) <= _FEW_CORPORA else {}
    blocks: list[Block] = [
        _brief(
            reader, best, f"{about['language_name']} ({corpus}): {best['system']}", f"budget-{slug(corpus)}"
        )
        for corpus, about in few.items()
        for best in featured(reader, corpus)[:1]
    ]
    for paper in reader.papers:
        own = paper.briefs(reader, None)
        blocks = [*own, *blocks] if paper.share(reader) > 1 / 2 else [*blocks, *own]
    warnings = Caution([row["text"] for row in where(findings, kind="warning")])
    return _section([*blocks, warnings, _failures(reader, None), _notes(reader, None, reader.rows("notes"))])


def warnings_of(reader: Reader, output: Row) -> list[str]:
    """What undermines its score. The warning on the classifier stands beside that instead."""
    rows = where(reader.rows("findings", output["corpus"]), kind="warning")
    runs = [
        row["system"]
        for row in where(reader.rows("outputs", output["corpus"]), run_of=output["system"], is_run=True)
    ]
    return [
        f"{row['system']}: " * (row["system"] in runs) + row["text"]
        for row in rows
        if row["system"] in (None, output["system"], *runs) and row["topic"] != "forest"
    ]


def _section(blocks: list[Block]) -> Section:
    return Section("findings", "Findings", "", blocks)


def _brief(reader: Reader, output: Row, title: str, figure: str) -> Brief:
    rows = [
        row for row in reader.of("findings", output) if row["kind"] not in _ELSEWHERE and not row["other"]
    ]
    rows = led_by_measurements(reader, output, rows)
    if output["runs"]:
        run = reader.first_run(output)
        slices = where(reader.of("findings", run), kind="slice", other=None)
        rows += [row | {"text": f"In the run {run['system']}: {row['text']}"} for row in slices]
    # A user's own question is answered here, whatever it costs.
    shown = sorted(rows, key=lambda row: row["kind"] != "hypothesis")[:MOST_FINDINGS]
    nothing = [Finding("No cause or weak spot is significant.")] * (not any(row["where"] for row in rows))
    return Brief(
        title,
        [*nothing, *shown_findings(reader, [row for row in rows if row in shown])][:MOST_FINDINGS],
        [_score(reader, output)],
        budget_figure(reader, output, figure),
        reader.output_page(output["corpus"], output["system"]),
        gains_table(reader, output, figure.replace("budget", "gains", 1)),
    )


def _gap(reader: Reader, best: Row, second: Row) -> Brief:
    pair, rows = {best["system"], second["system"]}, reader.rows("findings", best["corpus"])
    verdicts = [row for row in rows if row["system"] is None and row["kind"] not in ("warning", "encoding")]
    causes = [row for row in rows if {row["system"], row["other"]} == pair and row["kind"] != "encoding"]
    return Brief(
        f"{best['system']} against {second['system']}",
        shown_findings(reader, [*verdicts, *sorted(causes, key=lambda row: -(row["cost"] or 0))]),
        [_score(reader, best), _score(reader, second)],
        gap_figure(reader, second, best["system"]),
    )


def shown_findings(reader: Reader, rows: list[Row], at_least: int = 0) -> list[Finding]:
    return [Finding(row["text"], reader.evidence(row)) for row in rows[: max(MOST_FINDINGS, at_least)]]


def _score(reader: Reader, output: Row) -> Score:
    corpus, system, write = output["corpus"], output["system"], Terms(reader, output["corpus"]).number
    warnings = [reader.shareable(text) for text in warnings_of(reader, output)]
    if output["encoding"] != "orig":
        warnings.append(
            f"This is against gold in the encoding {output['encoding']}, so it cannot be compared with a "
            "score in another encoding. The corpus's page has the comparisons."
        )
    about = reader.corpora[corpus]
    metric = about["metric"] + ("" if about["higher_is_better"] else " (lower is better)")
    spread = interval(output["score_low"], output["score_high"], write)
    if output["interval_reason"]:
        spread += f": {output['interval_reason']}"
    if output["runs"]:
        spread += f"; the mean of {counted(output['runs'], 'run')}"
    elif output["run_of"]:
        spread += f"; run {output['seed']} of {output['run_of']}"
    value = "no" if output["score"] is None else write(output["score"])
    return Score(system, metric, value, spread, reader.output_page(corpus, system), warnings)


def _notes(reader: Reader, corpus: str | None, notes: Iterable[Row]) -> Caution:
    """On a corpus's pages, the notes that undermine a score stand beside it instead."""
    lines = folded(row for row in notes if not (corpus and row["undermines"]))
    # A line that points to one more note would take the room of that note.
    most = _MOST_NOTES + (len(lines) == _MOST_NOTES + 1)
    shown = [reader.shareable(line) for line in lines[:most]]
    if more := len(lines) - len(shown):
        shown.append(f"The section Inputs has {counted(more, 'further note')}.")
    return Caution(shown, is_grave=False)


def _failures(reader: Reader, corpus: str | None) -> Caution:
    count = len(reader.rows("failures", corpus))
    text = f"Left out as unreadable: {counted(count, 'submission')}. The section Inputs says why."
    return Caution([text] if count else [])
