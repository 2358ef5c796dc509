"""The first screen of each page: how good, where the points go, and what would gain most."""

import re
from collections.abc import Sequence
from dataclasses import replace

from lingblame.report.document import Block, Brief, Caution, Column, Finding, Score, Section, Table
from lingblame.report.reader import Reader, Row, grouped, having, where
from lingblame.report.sections.budget import budget_figure
from lingblame.report.sections.experiments import gains_table
from lingblame.report.sections.inputs import MOST_WARNINGS, notes_of
from lingblame.report.terms import Terms
from lingblame.support.conditions import has_feature
from lingblame.support.wording import counted, interval, listed, sentences

MOST_FINDINGS = 3
_TRIFLE = 0.2
"""Of the costliest cause. A smaller one has its bar, and no sentence."""
_MISSING_INPUT = re.compile(r"(?:To add it, give|, which) (--\w+|\w+=|the key \w+)")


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
    if is_pair:
        advice = _advice_on_pair(reader, outputs, is_measured=gains is not None)
    else:
        advice = _advice(reader, best, is_measured=gains is not None)
    telling = _most_telling(apart, advice)
    findings = [
        *shown_findings(reader, asked, len(outputs) + 2),
        *shown_findings(reader, [*telling, *advice]),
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
        budget_figure(reader, outputs, {row["topic"] for row in (*telling, *advice)}),
        table=gains,
        verdict=" ".join(row["text"] for row in verdicts),
        heading="What sets them apart, and what to do" if apart else heading,
        warnings=[warning] * (best["encoding"] != "orig"),
    )


def _most_telling(rows: list[Row], advice: list[Row]) -> list[Row]:
    """What sets a pair apart: a slice on which each is the worse, or else what makes the gap."""
    rows, room = sorted(rows, key=_by_cost), MOST_FINDINGS - max(len(advice), 1)
    slices = [own[0] for own in grouped(where(rows, kind="comparison"), "system").values()]
    gaps = [
        row for row in where(rows, kind="gap") if not where(advice, topic=row["topic"], system=row["system"])
    ]
    return sorted([*gaps[: 2 - len(slices)], *slices], key=_by_cost)[:room]


def _advice_on_pair(reader: Reader, outputs: list[Row], *, is_measured: bool) -> list[Row]:
    """The first piece for each system, or one for both where it is the same."""
    rows = [row for each in outputs for row in _advice(reader, each, is_measured=is_measured)[:1]]
    also = ""
    if len(rows) > 1 and where(rows[1:], topic=rows[0]["topic"], where=rows[0]["where"], kind="budget"):
        also = f"as for {rows.pop()['system']}, "
    return [row | {"text": f"For {row['system']}, {also}{_continued(row['text'])}"} for row in rows]


def _advice(reader: Reader, output: Row, *, is_measured: bool) -> list[Row]:
    """Findings on the costliest causes that were not measured, and on weak slices.

    A cause's first sentence is replaced, since the picture has its cost.
    """
    run, measured = reader.first_run(output), {row["line"] for row in reader.of("experiment_lines", output)}
    causes = sorted(having(where(reader.of("findings", output), kind="budget"), "cost"), key=_by_cost)
    notable = [
        row for row in causes if row["topic"] not in measured and row["cost"] >= _TRIFLE * causes[0]["cost"]
    ]
    values = "".join(row["where"] or "" for row in where(notable, topic="morphology"))
    slices = [
        row | {"text": f"In the run {run['system']}, {_continued(row['text'])}"} if output["runs"] else row
        for row in where(reader.of("findings", run), kind="slice")
        if not any(has_feature(term) in values for term in row["topic"].split(" & "))
    ]
    kind = [] if is_measured else _dominant_kind(reader, output, causes)
    # The worst slice has a place whatever it costs, since it is what the picture lacks.
    chosen = [*slices[:1], *sorted([*notable, *slices[1:]], key=_by_cost)]
    is_doubted = bool(having(where(reader.of("notes", output), undermines=True), "points"))
    advice: list[Row] = []
    for row in sorted(chosen[: MOST_FINDINGS - is_measured - len(kind)], key=_by_cost):
        text = row["text"]
        if row["kind"] == "budget":
            is_first, said = row is causes[0], "".join(each["text"] for each in advice)
            support = [each for each in sentences(text)[1:] if each not in said]
            if is_first and is_doubted and row["topic"] != "label_spelling":
                support.append("Check the warning first: it may explain some of this.")
            lead = "The largest clear cause" if is_first else "Another cause"
            if row["p_value"] is None and not where(
                reader.of("budget", output), cause=row["topic"], kind="counted"
            ):
                lead = "A likely cause"
            text = " ".join([f"{lead} is {row['subject']}.", *support])
        advice.append(row | {"text": text})
    if advice or is_measured or not any(row["total"] for row in reader.of("budget", output)):
        return advice + kind
    reason = reader.of("budget", output)[0]["reason"]
    text = f"No cause can be estimated: {reason}." if reason else "No cause is both large and certain."
    notes = " ".join(row["note"] for row in reader.rows("notes", output["corpus"]))
    if not reason and (inputs := list(dict.fromkeys(_MISSING_INPUT.findall(notes)))):
        text += f" More causes can be tested with {listed(inputs)}."
    return [*kind, _on_errors(output, "All that is counted", "true", text)]


def _dominant_kind(reader: Reader, output: Row, causes: list[Row]) -> list[Row]:
    """The commonest kind of error, where it outweighs each cause and the estimated ones explain little."""
    kinds = where(reader.of("losses", output), by="kind")
    total = sum(row["points"] for row in kinds)
    explained = sum(row["cost"] for row in having(causes, "p_value"))
    if len(kinds) < 2 or not kinds[0]["errors"] or 2 * explained > total or not (top := kinds[0])["where"]:
        return []
    text = f"The commonest kind of error is “{top['value']}”, with {top['points'] / total:.0%} of the errors."
    is_larger = all(top["points"] > row["cost"] + 1e-6 for row in causes)
    return [_on_errors(output, f"kind of error {top['value']}", top["where"], text)] * is_larger


def _on_errors(output: Row, subject: str, condition: str, text: str) -> Row:
    return output | {"kind": "budget", "topic": subject, "subject": subject, "where": condition, "text": text}


def _continued(text: str) -> str:
    return text[0].lower() + text[1:]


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
