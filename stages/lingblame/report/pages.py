"""Which sections make which page. A study has corpora, and a corpus has outputs."""

import re
from dataclasses import replace

from lingblame.report.addresses import FIRST_PAGE
from lingblame.report.document import Page, Section
from lingblame.report.reader import Reader, Row, grouped, where
from lingblame.report.sections import comparison, summary
from lingblame.report.sections.budget import budget, gap_figure
from lingblame.report.sections.diagnosis import diagnosis, scores
from lingblame.report.sections.experiments import experiments
from lingblame.report.sections.inputs import inputs, provenance
from lingblame.support.errors import LingblameError
from lingblame.support.wording import capitalised, counted, listed

_EMPTY_NAME = re.compile(
    r"(gold|test|dev|ref|reference|data|rating|outcome|item|pair|score|system|output|pred|prediction|hyp)s?"
    r"[A-Z]?\d*"
)
"""What a file's name gives, where that says nothing of the test set or the system."""


def study_page(reader: Reader) -> Page:
    corpora = reader.corpora.values()
    sizes = [
        counted(sum(each["outputs"] for each in corpora), "output"),
        counted(len(corpora), "corpus", "corpora"),
        counted(len(grouped(corpora, "language")), "language"),
    ]
    sections = [
        summary.study_summary(reader),
        comparison.corpora(reader),
        *_of_papers(reader, None),
        comparison.study_ranking(reader),
        summary.all_findings(reader, reader.rows("study_findings")),
        inputs(reader),
        provenance(reader),
    ]
    subtitle = " · ".join([listed(list(grouped(corpora, "task_title"))), *sizes])
    return Page(
        FIRST_PAGE, "Why the systems fail", subtitle, subtitle.replace(" ·", ","), sections, reader.stamp
    )


def corpus_page(reader: Reader, corpus: str) -> Page:
    outputs, is_first = reader.rows("outputs", corpus), len(reader.corpora) == 1
    findings = [
        row
        for row in reader.rows("findings", corpus)
        if row["other"] or not row["system"] or len(outputs) == 1
    ]
    closing = [
        *_of_papers(reader, corpus),
        summary.all_findings(reader, findings + reader.rows("study_findings") * is_first),
        inputs(reader, corpus),
        *([provenance(reader)] if is_first else []),
    ]
    trail = [] if is_first else [("Study", FIRST_PAGE)]
    if len(outputs) == 1:
        page = output_page(reader, outputs[0])
        return replace(page, sections=[*page.sections[:-1], *closing], trail=trail)
    best = summary.featured(reader, corpus)
    sections = [
        summary.corpus_summary(reader, corpus),
        comparison.comparison(reader, corpus, [gap_figure(reader, *best)] if len(best) > 1 else []),
        comparison.outputs(reader, corpus),
        comparison.hard_words(reader, corpus),
        *closing,
    ]
    title, subtitle, subject = _describe(
        reader, corpus, [row["system"] for row in where(outputs, is_run=False)]
    )
    return Page(
        reader.corpus_page(corpus),
        title if is_first else corpus,
        subtitle,
        subject,
        sections,
        reader.stamp,
        trail,
    )


def output_page(reader: Reader, output: Row) -> Page:
    corpus, system = output["corpus"], output["system"]
    above = (corpus if len(reader.corpora) > 1 else "Comparison", reader.corpus_page(corpus))
    sections = [
        summary.output_summary(reader, output),
        experiments(reader, output),
        budget(reader, output),
        *diagnosis(reader, output),
        *(section for paper in reader.papers for section in paper.output_sections(reader, output)),
        scores(reader, output),
        summary.all_findings(reader, reader.of("findings", output)),
    ]
    trail = [*[("Study", FIRST_PAGE)] * (len(reader.corpora) > 1), above]
    return Page(
        reader.output_page(corpus, system),
        *_describe(reader, corpus, [system]),
        sections,
        reader.stamp,
        trail,
    )


def page_named(reader: Reader, corpus: str | None, system: str | None) -> Page:
    """The page of an output or a corpus, or else the first. A study's only corpus needs no name."""
    if corpus is None and (len(reader.corpora) == 1 or system is not None):
        corpus = only(list(reader.corpora), "corpus")
    if corpus is None:
        return study_page(reader)
    require_among(corpus, list(reader.corpora), "corpus")
    if system is None:
        return corpus_page(reader, corpus)
    require_among(system, [row["system"] for row in reader.rows("outputs", corpus)], "system")
    return output_page(reader, reader.rows("outputs", corpus, system)[0])


def only(names: list[str], what: str) -> str:
    if len(names) != 1:
        raise LingblameError(f"name a {what}; choose from {', '.join(names)}")
    return names[0]


def require_among(name: str, names: list[str], what: str) -> None:
    if name not in names:
        raise LingblameError(f"there is no {what} {name!r}; choose from {', '.join(names) or 'none'}")


def _of_papers(reader: Reader, corpus: str | None) -> list[Section]:
    return [section for paper in reader.papers for section in paper.sections(reader, corpus)]


def is_named(reader: Reader, corpus: str) -> bool:
    """Outside a study, names come from files, and may say nothing."""
    outputs = grouped(reader.rows("outputs", corpus), "system")
    return len(reader.corpora) > 1 or not (_EMPTY_NAME.fullmatch(corpus) or corpus in outputs)


def _describe(reader: Reader, corpus: str, systems: list[str]) -> tuple[str, str, str]:
    """A page's title, subtitle and subject."""
    about, counts = reader.corpora[corpus], reader.rows("item_counts", corpus)
    items = about["words"] if about["item_title"] == "word" or not counts else counts[0]["items"]
    sizes = [counted(about["sentences"], about["sentence_title"])] * (about["sentences"] != items)
    sizes.append(
        counted(items, about["item_title"], about["items_title"]) if counts else counted(items, "word")
    )
    is_study, outputs = len(reader.corpora) > 1, grouped(reader.rows("outputs", corpus), "system")
    has_name = is_named(reader, corpus)
    language, task = [about["language_name"]] * (about["language"] != "und"), about["task_title"]
    parts = [capitalised(task), *language, *sizes, *[f"test set {corpus}"] * has_name]
    title, who = " against ".join(systems) or corpus, listed(systems) or "no system"
    if len(systems) > 2:
        title, who = f"The best two of {len(systems)} systems", f"{len(systems)} systems"
    elif len(outputs) == 1 and not is_study and _EMPTY_NAME.fullmatch(title):
        title, who = parts.pop(0), "the system"
    details = ", ".join([*language, task, about["metric"]])
    return title, " · ".join(parts), f"{who} on {corpus if has_name else sizes[0]} ({details})"
