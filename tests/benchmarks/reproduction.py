"""Set a finished study beside the published figures: the figures of docs/papers, in Markdown.

python tests/benchmarks/reproduction.py errors|schemes DATABASE

Exits with status 1 if the errors study misses a tolerance in a language for which the mirror has all teams.
"""

import sys
from pathlib import Path

import pandas as pd

sys.path.insert(0, str(Path(__file__).parents[1]))
from lingblame import open_results
from support.mirror import expected

ALL_TEAMS = ["afr", "bre", "ell", "gle", "hun", "kaz", "pcm", "tur", "uig", "vie"]
TOLERANCES = {"error_rate": 0.01, "f1": 0.03, "delta_f1": 0.03}
CONVERTED = "cop-prep-coord"
SUFFIXES = {"cop": "cop", "prep": "prep", "coord": "coord", CONVERTED: "all"}
LANGUAGES = """
    SELECT task, language, language_name, count(*) AS outputs, avg(mfe) AS mfe, avg(error_rate) AS error_rate,
        avg(f1_full) AS f1, avg(delta_f1) AS delta_f1
    FROM morphology_gain JOIN corpora USING (task, corpus, language) GROUP BY ALL ORDER BY ALL"""
IMPORTANCE = """
    SELECT task, category, avg(importance) AS importance FROM importance GROUP BY ALL ORDER BY 1, 3 DESC"""
SCORES = """
    PIVOT (SELECT corpus, parser, encoding, metric, value FROM scores WHERE parser IS NOT NULL)
    ON metric IN ('las', 'las_no_punct', 'cnc', 'core', 'non_core', 'function') USING avg(value)"""


def show(title, frame):
    rows = [list(frame.columns), ["---"] * frame.shape[1], *frame.astype(str).fillna("").to_numpy().tolist()]
    print(f"{title}\n", *("| " + " | ".join(row) + " |" for row in rows), "", sep="\n")


def beside(ours, theirs, ours_format, their_format):
    return f"{ours:{ours_format}}" + ("" if pd.isna(theirs) else f" ({theirs:{their_format}})")


def errors(results):
    paper = expected("bollmann_table5").set_index(["task", "language"])
    ours = results.sql(LANGUAGES).set_index(["task", "language"])
    both = ours.join(paper.add_suffix("_paper"))
    table = both[["language_name", "outputs"]].copy()
    for name in ("mfe", *TOLERANCES):
        digits = "z.2f" if name == "mfe" else "z.3f"
        table[name] = [beside(*pair, digits, "z.2f") for pair in both[[name, f"{name}_paper"]].to_numpy()]
    show("Table 5", table.reset_index())
    parsing = both.loc["udp"]
    gaps = {name: (parsing[name] - parsing[f"{name}_paper"]).abs() for name in ("mfe", *TOLERANCES)}
    for name, gap in gaps.items():
        print(
            f"{name}: largest gap with all teams {gap[ALL_TEAMS].max():.4f} ({gap[ALL_TEAMS].idxmax()}), ",
            end="",
        )
        print(f"mean gap over all languages {gap.mean():.4f}")
    correlation = parsing.delta_f1.corr(parsing.delta_f1_paper)
    print(f"delta F1 against the table's, over {len(parsing)} languages: r = {correlation:.3f}")
    print(f"the table's delta F1 against its MFE: r = {parsing.delta_f1_paper.corr(parsing.mfe_paper):.3f}\n")
    top = results.sql(IMPORTANCE).groupby("task").head(10)
    cells = top.category + " " + (1000 * top.importance).map("{:.1f}".format)
    show("Table 2", pd.DataFrame({task: list(column) for task, column in cells.groupby(top.task)}))
    show("Correlations", results.correlations.round(3))
    show(
        "Costs",
        results.morphology_by_language.sort_values(
            ["task", "values_points_with_indirect"], ascending=False
        ).round(2),
    )
    return all(gaps[name][ALL_TEAMS].max() <= tolerance for name, tolerance in TOLERANCES.items())


def schemes(results):
    paper = expected("rehbein_tables").set_index("language")

    def compare(title, frame, across, value, column_of, digits):
        frame = frame[frame.corpus.isin(paper.index)]
        cells = [
            beside(row[value], paper.loc[row["corpus"], column_of(row[across])], *digits)
            for row in frame.to_dict("records")
        ]
        show(
            title, frame.assign(cell=cells).pivot(index="corpus", columns=across, values="cell").reset_index()
        )

    def by_encoding(prefix):
        return lambda encoding: f"{prefix}_{SUFFIXES[encoding]}"

    def by_parser(prefix):
        return lambda parser: f"{prefix}_{parser.replace('-', '_')}"

    encodings, gains, all_scores = results.encodings, results.encoding_effects, results.sql(SCORES)
    original, trips = encodings.query("encoding == 'orig'"), encodings.query("encoding != 'orig'")
    scores = all_scores.query("encoding == 'orig'")
    points = (".1f", ".1f")
    compare("Table 1", trips, "encoding", "round_trip_las_no_punct", by_encoding("roundtrip"), (".2f", ".1f"))
    whole = trips[trips.encoding == CONVERTED]
    compare(
        "Table 1, UAS", whole, "encoding", "round_trip_uas_no_punct", lambda _: "roundtrip_all_uas", points
    )
    compare("Table 1, affected", whole, "encoding", "affected_percent", lambda _: "affected_percent", points)
    compare("Table 2, LAS", scores, "parser", "las_no_punct", by_parser("las"), points)
    compare("Table 2, CNC", scores, "parser", "cnc", by_parser("cnc"), points)
    whole = gains[gains.encoding == CONVERTED]
    compare("Table 3", whole, "parser", "cnc_change", by_parser("cnc_gain"), ("+.1f", "+.1f"))
    show(
        "Table 7",
        gains.pivot(index=["corpus", "parser"], columns="encoding", values="cnc_change")
        .round(1)
        .reset_index(),
    )
    show("Table 4", all_scores.query("corpus == 'tr' and parser == 'graph'").round(1))
    compare(
        "Table 5, length",
        original,
        "encoding",
        "dependency_length",
        lambda _: "dependency_length",
        (".2f", ".1f"),
    )
    compare("Table 5", trips, "encoding", "dlm_ratio", by_encoding("dlm"), (".3f", ".2f"))
    for encoding, suffix in SUFFIXES.items():
        changes = encodings[encodings.encoding == encoding].set_index("corpus")[
            ["ade_change", "ade_per_type_change"]
        ]
        found = changes.corrwith(paper[f"ade_delta_{suffix}"])
        print(f"Table 6, {encoding}: " + ", ".join(f"{name} has r = {r:.2f}" for name, r in found.items()))
    show("Regressions", results.sql("FROM regressions WHERE p IS NOT NULL").round(3))
    return True


if __name__ == "__main__":
    study, database = sys.argv[1:]
    sys.exit(not {"errors": errors, "schemes": schemes}[study](open_results(database)))
