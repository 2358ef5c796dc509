"""Which sections make which page. A study has corpora, and a corpus has outputs."""

from dataclasses import replace

from lingblame.report.addresses import FIRST_PAGE, examples
from lingblame.report.document import Page, Section
from lingblame.report.findings.evidence import MIN_POINTS
from lingblame.report.reader import Reader, Row, grouped, having, where
from lingblame.report.sections import overview, summary
from lingblame.report.sections.comparison import comparison, hard_words, macro_ranking
from lingblame.report.sections.diagnosis import diagnosis
from lingblame.report.sections.importance import importance
from lingblame.report.sections.inputs import inputs, provenance
from lingblame.report.sections.prediction import across_outputs
from lingblame.report.sections.schemes import schemes
from lingblame.report.wording import counted, listed, task_name


def study_page(reader: Reader) -> Page:
    corpora = reader.corpora.values()
    sizes = [
        counted(len(reader.rows("outputs")), "output"),
        counted(len(corpora), "corpus", "corpora"),
        counted(len(grouped(corpora, "language")), "language"),
    ]
    tasks = listed([task_name(task) for task in grouped(corpora, "task")])
    errors, encodings = [*_paper_sections(reader, 2), macro_ranking(reader)], schemes(reader)
    # The study that most corpora serve comes first.
    is_schemes = 2 * len(grouped(reader.rows("round_trips"), "corpus")) > len(corpora)
    sections = [
        summary.study_summary(reader),
        overview.corpora(reader),
        *(encodings + errors if is_schemes else errors + encodings),
        inputs(reader),
        provenance(reader),
    ]
    return Page(FIRST_PAGE, "Why the systems fail", " · ".join([tasks, *sizes]), sections)


def corpus_page(reader: Reader, corpus: str) -> Page:
    about, outputs = reader.corpora[corpus], reader.rows("outputs", corpus)
    is_first = len(reader.corpora) == 1
    closing = [*schemes(reader, corpus), inputs(reader, corpus), *([provenance(reader)] if is_first else [])]
    trail = [] if is_first else [("Study", FIRST_PAGE)]
    if len(outputs) == 1:
        page = output_page(reader, outputs[0])
        return replace(page, sections=[*page.sections, *closing], trail=trail)
    sections = [
        summary.corpus_summary(reader, corpus),
        comparison(reader, corpus),
        overview.outputs(reader, corpus),
        overview.prediction(reader, corpus),
        *(_paper_sections(reader, MIN_POINTS) if is_first else []),
        hard_words(reader, corpus),
        *closing,
    ]
    subtitle = f"{_describe(about)} · {counted(len(outputs), 'output')}"
    return Page(reader.corpus_page(corpus), corpus, subtitle, sections, trail, examples(corpus))


def output_page(reader: Reader, output: Row) -> Page:
    corpus, system = output["corpus"], output["system"]
    trail = [("Study", FIRST_PAGE)] * (len(reader.corpora) > 1) + [(corpus, reader.corpus_page(corpus))]
    return Page(
        reader.output_page(corpus, system),
        f"{system} on {corpus}",
        _describe(reader.corpora[corpus]),
        [summary.output_summary(reader, output), *diagnosis(reader, output)],
        trail,
        examples(corpus, system=system),
    )


def _paper_sections(reader: Reader, fewest_outputs: int) -> list[Section]:
    """The figures of Bollmann and Søgaard (2021) show how results spread over outputs."""
    outputs = having(where(reader.rows("outputs"), encoding="orig"), "f1_full")
    return [across_outputs(reader), importance(reader)] if len(outputs) >= fewest_outputs else []


def _describe(corpus: Row) -> str:
    language = [] if corpus["language"] == "und" else [corpus["language_name"]]
    sizes = [counted(corpus["sentences"], "sentence"), counted(corpus["words"], "word")]
    return " · ".join([*language, task_name(corpus["task"]), *sizes])
