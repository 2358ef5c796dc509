"""The study of Rehbein et al. (2017). `encodings` has their names in order, with spaces between."""

from typing import Any

import altair as alt

from lingblame.report.charts.theme import (
    INK,
    Data,
    panels,
    tips,
    zero_line,
)


def round_trip(data: Data, encodings: str) -> alt.FacetChart:
    """Takes `corpus, encoding, round_trip_las, affected_percent`."""
    points = (
        alt.Chart()
        .mark_circle(size=60, opacity=1, cursor="pointer")
        .encode(
            x=alt.X(
                "round_trip_las:Q",
                title="LAS after the round trip",
                scale=alt.Scale(zero=False, domain={"unionWith": [99, 100]}),
                axis=alt.Axis(tickCount=3),
            ),
            y=alt.Y("corpus:N", title=None, axis=alt.Axis(grid=True)),
            tooltip=tips("corpus", "encoding", round_trip_las=".2f", affected_percent=".1f"),
        )
    )
    return panels(
        data,
        alt.Facet("encoding:N", sort=encodings.split()),
        points,
        width=185,
        height=alt.Step(18),
        columns=4,
    )


def changes(data: Data, encodings: str, title: str) -> alt.FacetChart:
    """Takes `corpus, parser, encoding, change`, and the `label` to print in each cell."""
    cells = alt.Chart().encode(
        x=alt.X("encoding:N", title=None, sort=encodings.split(), axis=alt.Axis(labelAngle=-30)),
        y=alt.Y("corpus:N", title=None, axis=alt.Axis(grid=True, zindex=0)),
        tooltip=tips("corpus", "parser", "encoding", change="+.2f"),
    )
    shade = alt.Color(
        "change:Q",
        title=title,
        scale=alt.Scale(
            domain=[-4, 4], clamp=True, range=["#ee9a5c", "#f7f7f7", "#62aedb"], interpolate="lab"
        ),
        legend=alt.Legend(orient="bottom", format="+", gradientLength=200, titleLimit=400),
    )
    return panels(
        data,
        alt.Facet("parser:N"),
        cells.mark_rect(stroke="white", cursor="pointer").encode(color=shade),
        cells.mark_text(color=INK, fontSize=12, cursor="pointer").encode(text="label:N"),
        width=alt.Step(58),
        height=alt.Step(20),
        columns=3,
    )


def change_against_measure(data: Data, encodings: str, field: str, title: str) -> alt.FacetChart:
    """Takes `corpus, parser, encoding, cnc_change`, the measure `field`, and `fitted` for a line's points."""
    key: dict[str, Any] = {
        "title": "Encoding",
        "scale": alt.Scale(domain=encodings.split()),
        "legend": alt.Legend(orient="top"),
    }
    corpora = alt.Chart().encode(
        x=alt.X(f"{field}:Q", title=title, scale=alt.Scale(zero=False, padding=10)),
        y=alt.Y("cnc_change:Q", title="Change in CNC", scale=alt.Scale(padding=10)),
        color=alt.Color("encoding:N", **key),
    )
    return panels(
        data,
        alt.Facet("parser:N"),
        zero_line("y"),
        corpora.transform_filter("datum.fitted")
        .transform_regression(field, "cnc_change", groupby=["encoding"])
        .mark_line(strokeWidth=1.3),
        corpora.mark_point(size=50, filled=True, opacity=0.85, cursor="pointer").encode(
            shape=alt.Shape("encoding:N", **key),
            tooltip=tips("corpus", "encoding", cnc_change="+.2f", **{field: ".3f"}),
        ),
        width=270,
        height=210,
        columns=3,
    )
