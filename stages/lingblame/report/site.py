"""The report's pages."""

from pathlib import Path

import altair as alt
import jinja2
import vl_convert

from lingblame.store.results import Results


def write_site(results: Results, folder: Path) -> None:
    """Write `index.html`, and whatever it needs into `site/` beside it."""
    gains = results.sql(
        "SELECT corpus, system, error_rate, f1_full, f1_control, delta_f1 FROM morphology_gain"
    )
    chart = alt.Chart(gains.dropna()).mark_point().encode(x="error_rate:Q", y="f1_full:Q", color="corpus:N")
    environment = jinja2.Environment(loader=jinja2.PackageLoader("lingblame.report"), autoescape=True)
    page = environment.get_template("index.html").render(gains=gains, spec=chart.to_dict())
    (folder / "site").mkdir()
    (folder / "site" / "vega.js").write_bytes(vl_convert.javascript_bundle().encode())
    (folder / "index.html").write_bytes(page.encode())
