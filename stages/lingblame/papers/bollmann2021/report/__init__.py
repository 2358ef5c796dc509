"""This study's part of the report."""

from lingblame.papers.bollmann2021.report import classifier
from lingblame.papers.bollmann2021.report.languages import (
    across_outputs,
    importance,
    morphology,
    morphology_figure,
)
from lingblame.report.addresses import slug
from lingblame.report.document import FEWEST_POINTS, Block, Brief, Section
from lingblame.report.reader import Reader, Row, grouped, having, where
from lingblame.report.sections.summary import MOST_ROWS, shown_findings


def share(reader: Reader) -> float:
    """Any corpus serves it, but one that compares encodings is there for those."""
    return 1 / 2


def briefs(reader: Reader, corpus: str | None) -> list[Block]:
    findings = [] if corpus else [row for row in reader.rows("study_findings") if row["task"]]
    return [
        Brief(
            f"Where morphology costs points in {reader.task_title(task)}",
            shown_findings(reader, [row for row in rows if row["kind"] not in ("encoding", "warning")]),
            figure=morphology_figure(reader, task, f"costliest-morphology-{slug(task)}", MOST_ROWS),
        )
        for task, rows in grouped(findings, "task").items()
    ]


def sections(reader: Reader, corpus: str | None) -> list[Section]:
    if corpus is None:
        return [morphology(reader), *_spread(reader, 2)]
    if reader.corpora[corpus]["outputs"] == 1:
        return []
    return [
        classifier.of_corpus(reader, corpus),
        *(_spread(reader, FEWEST_POINTS) if len(reader.corpora) == 1 else []),
    ]


def output_sections(reader: Reader, output: Row) -> list[Section]:
    return [classifier.of_output(reader, each) for each in reader.of("classifiers", output)]


def _spread(reader: Reader, fewest_outputs: int) -> list[Section]:
    """The paper's figures show how results spread over outputs."""
    outputs = having(where(reader.rows("classifiers"), encoding="orig"), "f1_full")
    return [across_outputs(reader), importance(reader)] if len(outputs) >= fewest_outputs else []
