"""Whether the change in `annotation` predicts an encoding's gain across treebanks better than entropy does.

python tests/benchmarks/encoding_predictors.py FOLDER

It trains both linear parsers on each treebank of `rehbein2017-extended` whose training data the mirror has,
as it is and fully converted. The workspace stays in FOLDER, so a second run repeats only what has changed.
"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))
from lingblame import open_results
from lingblame.study.initialise import initialise
from lingblame.study.presets import load_preset
from support.timing import cost_of, write_study

STUDY, ENCODING = "rehbein2017-extended", "cop-prep-coord"
QUERIES = (
    "SELECT corpus, parser, cnc_change, las_change, way_back_change, ade_change, annotation_forecast, "
    "annotation_change FROM encoding_effects",
    "FROM predictor_contrasts ORDER BY predictor DESC, gain, parser DESC",
    "SELECT parser, cause, count(*) AS treebanks, avg(points) AS points, "
    "stddev(points) / sqrt(count(*)) AS standard_error, avg(from_trees) AS from_trees "
    "FROM encoding_budget GROUP BY ALL ORDER BY parser DESC, points DESC",
)


def treebanks():
    preset = load_preset(STUDY)
    preset.keep_mirrored()
    for key, entry in preset.document["corpora"].items():
        for name, corpus in entry.get("members", {key: entry}).items():
            if "train" in corpus:
                yield name, corpus | {"encodings": [ENCODING]}


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    if not folder.exists():
        initialise(folder, STUDY, (), mirror_only=True)
    write_study(
        folder,
        corpora={"all": {"members": dict(treebanks())}},
        parsers={"transition": {}, "graph": {}},
        # The forests play no part in this question.
        classifier={"trees": 1},
        diagnosis={"permutations": 1},
    )
    seconds = cost_of("dvc", "repro", cwd=folder).cpu
    results = open_results(folder / "data")
    for query in QUERIES:
        print(results.sql(query).round(3).to_string(index=False), end="\n\n")
    print(f"{seconds:.0f} CPU seconds")
