"""Differences with their paired intervals."""

import altair as alt

from lingblame.report.charts.theme import BLUE, GREY, INK, Data, layers, names_down, tips, zero_line


def differences(data: Data, title: str) -> alt.LayerChart:
    """Takes `label, difference` with its interval, and a `remark` to print beside each row."""
    rows = alt.Chart().encode(
        y=names_down("label"),
        tooltip=tips("label", difference="+.2f", difference_low="+.2f", difference_high="+.2f"),
    )
    verdict = alt.Fill(
        "test:N",
        title=None,
        scale=alt.Scale(domain=["significant", "not significant"], range=[BLUE, "white"]),
        legend=alt.Legend(orient="top", symbolStrokeColor=BLUE),
    )
    return layers(
        data,
        zero_line("x"),
        rows.mark_rule(color=BLUE).encode(x="difference_low:Q", x2="difference_high:Q"),
        rows.transform_filter("isValid(datum.test)")
        .mark_point(size=70, stroke=BLUE, opacity=1, cursor="pointer")
        .encode(x=alt.X("difference:Q", title=title, scale=alt.Scale(padding=10)), fill=verdict),
        rows.transform_filter("!isValid(datum.test)")
        .mark_point(size=60, shape="diamond", filled=True, color=GREY, opacity=1, cursor="pointer")
        .encode(x="difference:Q"),
        rows.mark_text(align="left", dx=10, color=INK).encode(x=alt.value("width"), text="remark:N"),
        width=520,
        height=alt.Step(21),
    )
