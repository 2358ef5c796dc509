"""Which sections make which page. A study has corpora, and a corpus has outputs."""

from dataclasses import replace

from lingblame.report.addresses import FIRST_PAGE
from lingblame.report.document import Page, Section
from lingblame.report.reader import Reader, Row, grouped
from lingblame.report.sections import comparison, summary
from lingblame.report.sections.budget import budget
from lingblame.report.sections.diagnosis import diagnosis, scores
from lingblame.report.sections.experiments import experiments
from lingblame.report.sections.inputs import inputs, provenance
from lingblame.support.errors import LingblameError
from lingblame.support.wording import counted, listed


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
        inputs(reader),
        provenance(reader),
    ]
    subtitle = " · ".join([listed(list(grouped(corpora, "task_title"))), *sizes])
    return Page(FIRST_PAGE, "Why the systems fail", subtitle, sections, reader.stamp())


def corpus_page(reader: Reader, corpus: str) -> Page:
    outputs, is_first = reader.rows("outputs", corpus), len(reader.corpora) == 1
    closing = [
        *_of_papers(reader, corpus),
        inputs(reader, corpus),
        *([provenance(reader)] if is_first else []),
    ]
    trail = [] if is_first else [("Study", FIRST_PAGE)]
    if len(outputs) == 1:
        page = output_page(reader, outputs[0])
        return replace(page, sections=[*page.sections, *closing], trail=trail)
    sections = [
        summary.corpus_summary(reader, corpus),
        comparison.comparison(reader, corpus),
        comparison.outputs(reader, corpus),
        comparison.hard_words(reader, corpus),
        *closing,
    ]
    subtitle = f"{_describe(reader.corpora[corpus])} · {counted(reader.corpora[corpus]['outputs'], 'output')}"
    return Page(reader.corpus_page(corpus), corpus, subtitle, sections, reader.stamp(corpus), trail)


def output_page(reader: Reader, output: Row) -> Page:
    corpus, system = output["corpus"], output["system"]
    trail = [("Study", FIRST_PAGE)] * (len(reader.corpora) > 1) + [(corpus, reader.corpus_page(corpus))]
    sections = [
        summary.output_summary(reader, output),
        experiments(reader, output),
        budget(reader, output),
        *diagnosis(reader, output),
        *(section for paper in reader.papers for section in paper.output_sections(reader, output)),
        scores(reader, output),
    ]
    subtitle = _describe(reader.corpora[corpus])
    return Page(reader.output_page(corpus, system), system, subtitle, sections, reader.stamp(corpus), trail)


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


def _describe(corpus: Row) -> str:
    language = [] if corpus["language"] == "und" else [corpus["language_name"]]
    sizes = [counted(corpus["sentences"], corpus["sentence_title"]), counted(corpus["words"], "word")]
    return " · ".join([*language, corpus["task_title"], *sizes])
