"""What the charts share. Colours are Okabe and Ito's, and a shape, place or number repeats each."""

from typing import Any

import altair as alt
import pandas as pd

from lingblame.report.columns import COLUMNS

Data = pd.DataFrame | alt.NamedData

BLUE, ORANGE, GREEN, VERMILION, PURPLE, SKY = "#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9"
INK, GREY = "#1c2430", "#7b8592"
WIDTH = 860

CONFIG = {
    "font": "Liberation Sans, Arial, Helvetica, sans-serif",
    "background": "white",
    "view": {"stroke": None},
    "mark": {"color": BLUE},
    "range": {
        "category": [BLUE, ORANGE, GREEN, PURPLE, VERMILION, SKY, INK],
        "heatmap": ["#eef5fa", "#92c5e4", BLUE, "#003d60"],
    },
    "axis": {
        "labelFontSize": 12,
        "titleFontSize": 12,
        "titleFontWeight": "normal",
        "labelLimit": 380,
        "gridColor": "#e9ecf0",
        "domainColor": GREY,
        "tickColor": GREY,
    },
    "axisQuantitative": {"tickCount": 6},
    "legend": {"labelFontSize": 12, "titleFontSize": 12, "titleFontWeight": "normal", "labelLimit": 300},
    "header": {"labelFontSize": 13, "labelFontWeight": "bold", "title": None},
    "text": {"fontSize": 11},
}

IN_ORDER = alt.EncodingSortField("order", op="min")
"""Sorts an axis as the rows come, in a chart that `layers` or `panels` has made."""


def layers(data: Data, *charts: alt.Chart, **properties: Any) -> alt.LayerChart:
    layered = alt.LayerChart(data=data, layer=list(charts), **properties)
    return layered.transform_window(order="row_number()")


def panels(data: Data, by: alt.Facet, *charts: alt.Chart, columns: int, **properties: Any) -> alt.FacetChart:
    """The layers, once for each value of a field."""
    panel = alt.LayerChart(layer=list(charts), **properties)
    faceted = alt.FacetChart(data, spec=panel, facet=by.title(None), columns=columns, spacing=24)
    return faceted.transform_window(order="row_number()")


def names_down(field: str) -> alt.Y:
    return alt.Y(f"{field}:N", sort=IN_ORDER, title=None)


def names_across(field: str, title: str | None = None) -> alt.X:
    return alt.X(f"{field}:N", sort=IN_ORDER, title=title, axis=alt.Axis(labelAngle=-55))


def zero_line(channel: str) -> alt.Chart:
    """Aggregating leaves one row, so the line is drawn once."""
    line: alt.Chart = alt.Chart().transform_aggregate(rows="count()").mark_rule(color=GREY)
    return line.encode(x=alt.datum(0)) if channel == "x" else line.encode(y=alt.datum(0))


def keyed(label: str, key: dict[str, str]) -> tuple[alt.Chart, alt.Color]:
    """A layer that the legend lists as `label`. `key` has the colour of every label."""
    scale = alt.Scale(domain=list(key), range=list(key.values()))
    legend = alt.Legend(orient="top", symbolOpacity=1)
    return alt.Chart().transform_calculate(key=repr(label)), alt.Color(
        "key:N", scale=scale, title=None, legend=legend
    )


def tips(*names: str, **numbers: str) -> list[alt.Tooltip]:
    """Tooltips under the tables' headings. `numbers` gives the format of each."""

    def title(field: str) -> str:
        bound = {"low": "95% from", "high": "95% to"}.get(field.rpartition("_")[2])
        return COLUMNS[field].heading if field in COLUMNS else bound or field.replace("_", " ").capitalize()

    return [alt.Tooltip(f"{field}:N", title=title(field)) for field in names] + [
        alt.Tooltip(f"{field}:Q", title=title(field), format=style) for field, style in numbers.items()
    ]
