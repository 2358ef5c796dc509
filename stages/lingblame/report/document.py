"""What a report is made of. Sections describe their content with these; `site` turns it into files.

An `href` is a path from the report's folder, or the address of some examples.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from lingblame.report.charts import PAGE, Spec
from lingblame.report.reader import Row
from lingblame.support.wording import sentences

FEWEST_POINTS = 5
"""A chart of how figures spread, or go together, is left out if it has fewer."""


@dataclass(frozen=True)
class Figure:
    name: str
    title: str
    caption: str
    chart: Spec
    """From `charts`, whose functions name the fields of the rows. A mark whose row has `href` is a link."""
    rows: Sequence[Row]
    width: int = PAGE


@dataclass(frozen=True)
class Column:
    key: str
    heading: str = ""
    """By default, the key in words."""
    write: str | Callable[[Any], str] = ""
    """A format, such as `+.3f`, or a function. By default, it follows from the key or the values."""
    interval: bool = False
    """Whether a row's `low` and `high` are this column's."""


Columns = str | Sequence[str | Column]
"""A string holds keys, separated by spaces."""


def columns_in(columns: Columns) -> list[Column]:
    parts = [columns] if isinstance(columns, str) else columns
    return [
        each for part in parts for each in (map(Column, part.split()) if isinstance(part, str) else [part])
    ]


@dataclass(frozen=True)
class Table:
    """A row's `x_low` and `x_high` are shown as the interval of its `x`, and `x_href` as its link."""

    name: str
    title: str
    caption: str
    columns: Columns
    rows: Sequence[Row]
    folded: bool = False
    source: str = ""
    """The database's tables or views, separated by spaces, whose comments say what the columns mean."""


@dataclass(frozen=True)
class Finding:
    text: str
    href: str | None = None

    @property
    def sentences(self) -> tuple[str, str]:
        point, *support = sentences(self.text)
        return point, " ".join(support)


@dataclass(frozen=True)
class Score:
    system: str
    metric: str
    value: str
    interval: str
    href: str


@dataclass(frozen=True)
class Brief:
    """An answer at a glance, which the page, the terminal and a notebook share."""

    title: str
    findings: Sequence[Finding]
    scores: Sequence[Score] = ()
    figure: Figure | None = None
    table: Table | None = None
    """It leads, ahead of the figure and the findings."""
    verdict: str = ""
    """Which system is the better."""
    heading: str = ""
    """Of the findings."""
    warnings: Sequence[str] = ()

    @property
    def rows(self) -> Sequence[object]:
        return [*self.findings, *self.scores, *(self.figure.rows if self.figure else ())]


@dataclass(frozen=True)
class Caution:
    """What a reader must know so as not to misread the figures around it."""

    rows: Sequence[str]
    is_grave: bool = True
    """False for what is only good to know, which is folded away."""


@dataclass(frozen=True)
class Trees:
    """Sentences drawn in place: the first of the examples at each address in `rows`."""

    title: str
    caption: str
    rows: Sequence[str]


Block = Figure | Table | Brief | Caution | Trees


@dataclass(frozen=True)
class Section:
    name: str
    title: str
    introduction: str
    blocks: Sequence[Block]

    @property
    def content(self) -> list[Block]:
        """The blocks that have something to show. A section without any is left out."""
        return [block for block in self.blocks if block.rows]


@dataclass(frozen=True)
class Page:
    path: str
    title: str
    subtitle: str
    subject: str
    """What an exported figure or table is of."""
    sections: Sequence[Section]
    stamp: str
    """What its exports carry: the version, and a hash of the inputs and parameters."""
    trail: Sequence[tuple[str, str]] = ()
    """The title and path of each page above this one."""

    @property
    def first_screen(self) -> "Page":
        return replace(self, sections=self.sections[:1])

    @property
    def all_figures(self) -> list[Figure]:
        """With those that are left out for want of rows."""
        blocks = [block for section in self.sections for block in section.blocks]
        shown = [block.figure if isinstance(block, Brief) else block for block in blocks]
        return [block for block in shown if isinstance(block, Figure)]

    @property
    def figures(self) -> list[Figure]:
        return [figure for figure in self.all_figures if figure.rows]

    @property
    def tables(self) -> list[Table]:
        blocks = [block for section in self.sections for block in section.content]
        shown = [block.table if isinstance(block, Brief) else block for block in blocks]
        return [block for block in shown if isinstance(block, Table)]
