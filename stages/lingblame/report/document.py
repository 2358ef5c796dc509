"""What a report is made of. Sections describe their content with these; `render` turns it into files."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from markupsafe import Markup

from lingblame.report.reader import Row

if TYPE_CHECKING:
    from altair import TopLevelMixin


@dataclass(frozen=True)
class Figure:
    """A mark whose row has `examples` or `href` opens them on a click."""

    name: str
    title: str
    caption: str
    chart: "Callable[..., TopLevelMixin]"
    """A function of `charts`. It is called once for each set of `options`, however many pages use it."""
    rows: Sequence[Row]
    options: Mapping[str, str | int] = field(default_factory=dict)


@dataclass(frozen=True)
class Table:
    """Companions of a column `x` are shown within its cell.

    They are `x_low` and `x_high` as an interval, `x_href` as a link, and `x_examples` as a button.
    """

    name: str
    title: str
    caption: str
    columns: str
    """Keys of `columns.COLUMNS`, separated by spaces."""
    rows: Sequence[Row]
    folded: bool = False
    most_rows: int = 400
    """On the page. The exports have all."""


@dataclass(frozen=True)
class Finding:
    text: Markup
    examples: str | None = None
    href: str | None = None


@dataclass(frozen=True)
class Findings:
    rows: Sequence[Finding]
    title: str = ""
    facts: str = ""
    """Figures that make no claim, such as a score."""
    href: str | None = None


@dataclass(frozen=True)
class Caution:
    """What a reader must know so as not to misread the figures around it."""

    rows: Sequence[str]


@dataclass(frozen=True)
class Trees:
    """The first sentence of a request for examples, drawn in place."""

    title: str
    caption: str
    examples: str


Block = Figure | Table | Findings | Caution | Trees


@dataclass(frozen=True)
class Section:
    name: str
    title: str
    introduction: str
    blocks: Sequence[Block]

    @property
    def content(self) -> list[Block]:
        """The blocks that have something to show. A section without any is left out."""
        return [
            block
            for block in self.blocks
            if isinstance(block, Trees) or block.rows or (isinstance(block, Findings) and block.facts)
        ]


@dataclass(frozen=True)
class Page:
    path: str
    """From the report's folder, like every link."""
    title: str
    subtitle: str
    sections: Sequence[Section]
    trail: Sequence[tuple[str, str]] = ()
    """The title and path of each page above this one."""
    scope: str = ""
    """What all the page's requests for examples share."""
