"""The report's first screen and its charts, for notebooks."""

from functools import partial
from typing import TYPE_CHECKING

import pandas as pd

from lingblame.report import pages
from lingblame.report.reader import Reader, open_reader
from lingblame.report.sections.summary import featured, first_screen
from lingblame.report.site import template
from lingblame.report.tables import formatted
from lingblame.report.vega import Printed
from lingblame.store.database import Database

if TYPE_CHECKING:
    from altair import LayerChart


def plot(results: Database, name: str, corpus: str | None = None, system: str | None = None) -> "LayerChart":
    """A figure of the report, by the name of its export. Without `system`, it is the best system's."""
    import altair as alt

    with open_reader(results) as reader:
        figures = _figures(reader, corpus, system)
        if name not in figures and corpus is None and len(reader.corpora) > 1:
            # A study has no figure of that name, but each of its corpora may.
            pages.require_among(
                name, [*figures, *_figures(reader, next(iter(reader.corpora)), None)], "chart"
            )
            pages.only(list(reader.corpora), "corpus")
    pages.require_among(name, list(figures), "chart")
    spec = figures[name].spec
    chart: LayerChart = alt.LayerChart.from_dict(spec).properties(data=pd.DataFrame(spec["data"]["values"]))
    return chart


def summary_html(results: Database) -> str:
    """The first screen as HTML that needs no script and no other file."""
    with open_reader(results) as reader:
        return template("notebook.html").render(
            blocks=first_screen(reader).content, formatted=partial(formatted, reader=reader)
        )


def _figures(reader: Reader, corpus: str | None, system: str | None) -> dict[str, Printed]:
    shown = [pages.page_named(reader, corpus, system)]
    if system is None and (corpus is not None or len(reader.corpora) == 1):
        shown += [
            pages.output_page(reader, best)
            for best in featured(reader, corpus or next(iter(reader.corpora)))[:1]
        ]
    return {each.name: Printed(each, page.subject, page.stamp) for page in shown for each in page.all_figures}
