"""What `lingblame analyze` prints."""

from pathlib import Path

from lingblame.cli.terminal import format_table, warn
from lingblame.store.results import Results

_OVERVIEW = """
    SELECT system, tokens, errors, unaligned, error_rates.error_rate, f1_full, f1_control, delta_f1
    FROM error_rates JOIN morphology_gain USING (corpus, system) ORDER BY error_rates.error_rate, system
"""
_NOTES = """
    SELECT note FROM notes
    UNION ALL SELECT system || ': no classifier was trained: ' || reason
    FROM morphology_gain WHERE reason IS NOT NULL
"""


def print_summary(results: Results, out: Path) -> None:
    warn(results.sql(_NOTES)["note"])
    overview = results.sql(_OVERVIEW)
    print(format_table(list(overview.columns), overview.itertuples(index=False)))
    print(f"Report:   {out / 'index.html'}\nDatabase: {out / 'results.duckdb'}")
