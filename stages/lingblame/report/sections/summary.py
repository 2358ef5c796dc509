"""The findings with which each page starts."""

from dataclasses import replace

from lingblame.report.document import Block, Caution, Findings, Section
from lingblame.report.findings.corpus import corpus_findings, featured, undecided
from lingblame.report.findings.output import facts, output_findings
from lingblame.report.findings.study import scheme_findings, task_cautions, task_findings
from lingblame.report.reader import Reader, Row, grouped, having, where
from lingblame.report.wording import counted, listed, task_name

# A study of up to this many corpora has the findings of each on its first page.
_FEW_CORPORA = 4
_FINDINGS_EACH = 4
_HOW_TO_READ = (
    "Only what is significant is stated. CI is a confidence interval, and q a false discovery rate."
)


def output_summary(reader: Reader, output: Row) -> Section:
    corpus, system = output["corpus"], output["system"]
    notes = [row["note"] for row in reader.rows("notes", corpus) if row["system"] in (None, system)]
    if output["encoding"] != "orig":
        notes.append(
            f"This page judges the output against gold in the encoding {output['encoding']}, so its scores "
            "cannot be compared with those of another encoding. The corpus's page converts it back."
        )
    alone = reader.corpora[corpus]["outputs"] == 1
    cautions = [
        *_gaps(output),
        *_unaligned([output]),
        *(_failures(reader.rows("failures", corpus)) if alone else []),
        *notes,
    ]
    return _section([Findings(output_findings(reader, output), facts=facts(output)), Caution(cautions)])


def corpus_summary(reader: Reader, corpus: str) -> Section:
    outputs = featured(reader, corpus)
    if not outputs:
        absence = "No output was given for this corpus, and no parser was trained on it."
        return Section("findings", "Findings", "", [Caution([absence])])
    blocks: list[Block] = [Findings(corpus_findings(reader, corpus)), Caution(undecided(reader, corpus))]
    blocks += [_brief(reader, output, output["system"]) for output in outputs]
    cautions = [f"{output['system']}: {gap}" for output in outputs for gap in _gaps(output)]
    cautions += _unaligned(outputs)
    cautions += _failures(reader.rows("failures", corpus))
    cautions += [row["note"] for row in where(reader.rows("notes", corpus), system=None)]
    if own := having(reader.rows("notes", corpus), "system"):
        cautions.append(f"The section Inputs has {counted(len(own), 'note')} on single outputs.")
    return _section([*blocks, Caution(cautions)])


def study_summary(reader: Reader) -> Section:
    tasks = grouped(reader.corpora.values(), "task")
    blocks: list[Block] = [
        Findings(
            task_findings(reader, task), f"{task_name(task)[0].upper()}{task_name(task)[1:]}, across corpora"
        )
        for task in sorted(tasks, key=lambda task: -len(tasks[task]))
    ]
    blocks.insert(0, Findings(scheme_findings(reader), "Encodings, across treebanks"))
    cautions = [line for task in tasks for line in task_cautions(reader, task)]
    if len(reader.corpora) <= _FEW_CORPORA:
        for corpus, about in reader.corpora.items():
            for output in featured(reader, corpus)[:1]:
                brief = _brief(reader, output, f"{about['language_name']} ({corpus}): {output['system']}")
                rows = [*brief.rows, *corpus_findings(reader, corpus)[:2]]
                blocks.append(replace(brief, rows=rows, href=reader.corpus_page(corpus)))
            cautions += undecided(reader, corpus)
    cautions += _failures(reader.rows("failures"))
    if notes := reader.rows("notes"):
        cautions.append(
            f"The section Inputs has {counted(len(notes), 'note')} on the files, and on any features that "
            "they lack."
        )
    return _section([*blocks, Caution(cautions)])


def _section(blocks: list[Block]) -> Section:
    if not any(block.rows for block in blocks if isinstance(block, Findings)):
        blocks = [*blocks, Caution(["Nothing is significant. The sections below have the figures."])]
    return Section("findings", "Findings", _HOW_TO_READ, blocks)


def _brief(reader: Reader, output: Row, title: str) -> Findings:
    page = reader.output_page(output["corpus"], output["system"])
    seeds = [row["seeds"] or 1 for row in reader.rows("standings", output["corpus"], output["system"])]
    title += f", the first of {seeds[0]} seeds" if seeds and seeds[0] > 1 else ""
    return Findings(output_findings(reader, output, most=_FINDINGS_EACH), title, facts(output), page)


def _gaps(output: Row) -> list[str]:
    gaps = {
        "No classifier was trained": output["reason"],
        "There are no intervals": output["interval_reason"],
    }
    return [f"{gap}: {reason}." for gap, reason in gaps.items() if reason]


def _unaligned(outputs: list[Row]) -> list[str]:
    counts = [f"{output['unaligned']:,} in {output['system']}" for output in outputs if output["unaligned"]]
    if not counts:
        return []
    return [
        "Gold words that are tokenised otherwise lower the scores, but count in no error rate: "
        f"{listed(counts)}."
    ]


def _failures(rows: list[Row]) -> list[str]:
    if not rows:
        return []
    return [f"Left out as unreadable: {counted(len(rows), 'submission')}. The section Inputs says why."]
