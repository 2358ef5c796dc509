"""The first screen of each page: how good, where the points go, and what would gain most."""

from collections.abc import Sequence
from dataclasses import replace

from lingblame.report.document import Block, Brief, Caution, Column, Finding, Score, Section, Table
from lingblame.report.reader import Reader, Row, grouped, having, where
from lingblame.report.sections.budget import budget_figure
from lingblame.report.sections.experiments import gains_table
from lingblame.report.sections.inputs import MOST_WARNINGS, notes_of
from lingblame.report.terms import Terms, capitalised
from lingblame.support.wording import counted, interval, sentences

MOST_FINDINGS = 3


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
    return sorted(plain, key=lambda row: (not row["is_best"], row["place"] or len(outputs)))[:2]


def output_summary(reader: Reader, output: Row) -> Section:
    return _section(reader, [_brief(reader, [output])], output["corpus"], output["system"])


def corpus_summary(reader: Reader, corpus: str) -> Section:
    if not (outputs := featured(reader, corpus)):
        text = "No output was given for this corpus, and no parser was trained on it."
        return _section(reader, [Caution([text])], corpus)
    of_papers = [block for paper in reader.papers for block in paper.briefs(reader, corpus) if block.rows]
    return _section(reader, [*of_papers, _brief(reader, outputs)], corpus)


def study_summary(reader: Reader) -> Section:
    """The answer to the question that most of the study serves."""
    briefs = [block for paper in reader.papers for block in paper.briefs(reader, None) if block.rows]
    return _section(reader, briefs[:1], None)


def all_findings(reader: Reader, rows: Sequence[Row]) -> Section:
    linked = [
        row | {"text": reader.shareable(row["text"]), "text_href": reader.evidence(row)} for row in rows
    ]
    title, caption = counted(len(rows), "finding"), "Warnings come first, and then the costliest."
    table = Table("findings", title, caption, [Column("text", "Finding")], linked, folded=True)
    return Section("all-findings", "All findings", "", [table])


def shown_findings(reader: Reader, rows: list[Row], at_least: int = 0) -> list[Finding]:
    return [Finding(row["text"], reader.evidence(row)) for row in rows[: max(MOST_FINDINGS, at_least)]]


def _section(reader: Reader, blocks: list[Block], corpus: str | None, system: str | None = None) -> Section:
    """Warnings stand under the scores, or below a study's answer. Lesser notes come last."""
    warnings, notes = notes_of(reader, corpus, system)
    if len(warnings) > 1 and not corpus:
        warnings = [f"Some scores come with warnings. The section Inputs has all {len(warnings)}."]
    elif len(warnings) > MOST_WARNINGS and not system:
        warnings[MOST_WARNINGS - 1 :] = [f"The section Inputs has all {len(warnings)} warnings."]
    is_corpus_page = not system or reader.corpora[corpus or ""]["outputs"] == 1
    if is_corpus_page and (failures := reader.rows("failures", corpus)):
        warnings.append(f"Left out as unreadable: {counted(len(failures), 'submission')}. See Inputs.")
    if corpus and isinstance(first := blocks[0], Brief):
        blocks, warnings = [replace(first, warnings=[*warnings, *first.warnings]), *blocks[1:]], []
    return Section("findings", "Summary", "", [*blocks, Caution(warnings), Caution(notes, is_grave=False)])


def _brief(reader: Reader, outputs: list[Row]) -> Brief:
    """Of one system, or of the best two."""
    best, rows = outputs[0], reader.rows("findings", outputs[0]["corpus"])
    names, is_pair = [each["system"] for each in outputs], len(outputs) > 1
    tables = (
        replace(table, title=table.title + f" for {each['system']}" * is_pair)
        for each in outputs
        if (table := gains_table(reader, each, "gains"))
    )
    gains = next(tables, None)
    verdicts = where(rows, system=None, kind="comparison") * is_pair
    # A user's own question is answered here, whatever it costs.
    asked = [row for row in where(rows, kind="hypothesis") if row["system"] in names]
    apart = [row for row in having(rows, "cost") if is_pair and {row["system"], row["other"]} == set(names)]
    findings = [
        *shown_findings(reader, asked, len(outputs) + 2),
        *shown_findings(reader, _most_telling(apart)),
        *_advice(reader, best, is_named=is_pair, is_measured=gains is not None),
    ]
    heading = "Beyond the experiments" if gains else "What would gain most"
    warning = (
        f"This score is against gold in the encoding {best['encoding']}, so it cannot be compared with one "
        "in another encoding. The corpus's page has the comparisons."
    )
    return Brief(
        "",
        findings[: max(MOST_FINDINGS - (gains is not None), min(len(asked), len(outputs) + 2))],
        [_score(reader, each) for each in outputs],
        budget_figure(reader, outputs),
        table=gains,
        verdict=" ".join(row["text"] for row in verdicts),
        heading="What sets them apart, and what to do" if apart else heading,
        warnings=[warning] * (best["encoding"] != "orig"),
    )


def _most_telling(rows: list[Row]) -> list[Row]:
    """Two findings on a pair: a slice on which each is the worse, or else what makes the gap."""
    rows = sorted(rows, key=_by_cost)
    slices = [own[0] for own in grouped(where(rows, kind="comparison"), "system").values()]
    return [*where(rows, kind="gap")[: 2 - len(slices)], *slices]


def _advice(reader: Reader, output: Row, *, is_named: bool, is_measured: bool) -> list[Finding]:
    """The costliest causes that were not measured, and weak slices. The picture has a cause's cost."""
    run, measured = reader.first_run(output), {row["line"] for row in reader.of("experiment_lines", output)}
    causes = having(where(reader.of("findings", output), kind="budget"), "cost")
    slices = where(reader.of("findings", run), kind="slice")
    others = sorted([*(row for row in causes if row["topic"] not in measured), *slices[1:]], key=_by_cost)
    findings: list[Finding] = []
    # The worst slice has a place whatever it costs, since it is what the picture lacks.
    for row in sorted([*slices[:1], *others][: MOST_FINDINGS - is_measured], key=_by_cost):
        text, whose = row["text"], f"for {output['system']}, " * (is_named and not findings)
        if row["kind"] == "budget":
            lead = ("start with", "then look at", "also look at")[2 if is_measured else len(findings)]
            said = [each.text for each in findings]
            support = [each for each in sentences(text)[1:] if not any(each in earlier for earlier in said)]
            text = " ".join([f"{whose}{lead} {row['subject']}.", *support])
        elif whose := f"in the run {run['system']}, " if output["runs"] else whose:
            text = whose + text[0].lower() + text[1:]
        findings.append(Finding(capitalised(text), reader.evidence(row)))
    if findings or is_measured or not any(row["total"] for row in reader.of("budget", output)):
        return findings
    reason = reader.of("budget", output)[0]["reason"]
    text = f"no cause can be estimated: {reason}" if reason else "no cause is both large and certain"
    text = capitalised(f"for {output['system']}, " * is_named + text)
    everything = reader.losses(output | {"where": "true"}, "All that is counted")
    return [
        Finding(f"{text}. Look for a pattern in the examples, or add the inputs that notes name.", everything)
    ]


def _by_cost(row: Row) -> float:
    return -float(row["cost"] or 0)


def _score(reader: Reader, output: Row) -> Score:
    corpus, system, write = output["corpus"], output["system"], Terms(reader, output["corpus"]).number
    about = reader.corpora[corpus]
    spread = interval(output["score_low"], output["score_high"], write)
    if output["interval_reason"]:
        spread += f": {output['interval_reason']}"
    if output["runs"]:
        spread += f"; the mean of {counted(output['runs'], 'run')}"
    elif output["run_of"]:
        spread += f"; run {output['seed']} of {output['run_of']}"
    spread += "" if about["higher_is_better"] else "; lower is better"
    value = "no" if output["score"] is None else write(output["score"])
    return Score(system, about["metric"], value, spread, reader.output_page(corpus, system))
