"""CPU time to read and score a pair of files, beside seqeval and UD's scorer; and memory for a million words.

python tests/benchmarks/tagging_speed.py [speed] [score] [analyze] [TASK ...]
"""

import io
import lzma
import sys
import tempfile
import time
from pathlib import Path

from seqeval.metrics import f1_score
from udtools import udeval

sys.path.insert(0, str(Path(__file__).parents[1]))
from lingblame.formats.conllu import read_conllu
from lingblame.tasks.registry import task_named
from support.memory import WORDS, asked_for, fits
from support.mirror import mirror_path
from support.scoring import evaluate, judge, read_gold
from support.timing import respelt

REPEATS = 9
PAIRS = {
    "ner": ("ner/masakhaner2-kin", "gold.txt", "afroxlmr.txt"),
    "feats": ("tagging/conll18-hu_szeged", "gold.conllu", "Stanford-18.conllu"),
    "inflection": ("inflection/hun", "gold.tsv", "ubc.tsv"),
}


def texts(task):
    folder, *names = PAIRS[task]
    return [lzma.decompress(mirror_path(f"{folder}/{name}.xz").read_bytes()).decode() for name in names]


def score(task, gold, system):
    return task_named(task).summary(evaluate(task, read_gold(task, gold), system))


def seqeval_f1(*pair):
    """With the least reading that seqeval needs, which checks nothing."""
    sentences = (text.strip().split("\n\n") for text in pair)
    return f1_score(
        *([[line.split()[-1] for line in each.split("\n")] for each in side] for side in sentences)
    )


def official_feats(*pair):
    return udeval.evaluate(*(udeval.load_conllu(io.StringIO(text), "", {}) for text in pair))["UFeats"].f1


def cpu_seconds(work, *arguments):
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def speed():
    for task, metric, name, peer in (
        ("ner", "f1", "seqeval", seqeval_f1),
        ("feats", "feats", "udtools", official_feats),
    ):
        pair = texts(task)
        assert abs(score(task, *pair)[metric] - 100 * peer(*pair)) < 1e-9
        runs = [(cpu_seconds(score, task, *pair), cpu_seconds(peer, *pair)) for _ in range(REPEATS)]
        ours, theirs = map(min, zip(*runs, strict=True))
        print(f"{task}: {ours:.3f} s against {theirs:.3f} s for {name}: {ours / theirs:.2f} of its time")
        yield ours <= theirs


def grown(task, text, copies):
    """Each of 26 copies has words of its own, so that the vocabulary grows as well."""
    lines = text.strip("\n").split("\n")
    if task == "feats":
        return "".join(respelt(lines, copy % 26) for copy in range(copies))
    starts = [chr(ord("a") + copy % 26) for copy in range(copies)]
    if task == "ner":
        return "".join("".join(f"{line and start}{line}\n" for line in [*lines, ""]) for start in starts)
    rows = [line.split("\t") for line in lines]
    return "".join(
        f"{start}{lemma}\t{start}{form}\t{tags}\n" for start in starts for lemma, form, tags in rows
    )


def write_files(task, folder):
    """Return gold and any output."""
    source = "feats" if task == "table" else task
    pair, paths = texts(source), [folder / "gold.txt", folder / "system.txt"]
    evaluation = judge(source, *pair)
    copies = -(-WORDS // len(evaluation.items.wrong))
    for path, text in zip(paths, pair, strict=True):
        path.write_text(grown(source, text, copies))
    if task != "table":
        return paths
    words, outcomes = read_conllu(paths[0]), evaluation.items.wrong.tolist() * copies
    rows = zip(
        words.sentence.tolist(), words.form, words.lemma, words.upos, words.feats, outcomes, strict=True
    )
    with (folder / "table.tsv").open("w") as table:
        table.write("sentence\tform\tlemma\tupos\tfeats\tis_error\n")
        table.writelines("\t".join(map(str, row)) + "\n" for row in rows)
    return [folder / "table.tsv"]


def memory(commands, tasks):
    for task in tasks:
        with tempfile.TemporaryDirectory() as folder:
            yield from fits(commands, task, write_files(task, Path(folder)))


if __name__ == "__main__":
    is_timed, *measured = asked_for(sys.argv[1:], [*PAIRS, "table"])
    met = [*(speed() if is_timed else ()), *memory(*measured)]
    sys.exit(not all(met))
