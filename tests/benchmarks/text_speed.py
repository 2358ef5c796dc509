"""CPU time to read and score transcripts, beside jiwer; and memory for a million words of running text.

python tests/benchmarks/text_speed.py [speed] [score] [analyze] [TASK ...]
"""

import csv
import io
import lzma
import string
import sys
import tempfile
import time
from itertools import count
from pathlib import Path

import jiwer

sys.path.insert(0, str(Path(__file__).parents[1]))
from support.memory import WORDS, asked_for, fits
from support.mirror import mirror_path
from support.texts import scores

REPEATS = 7
TASKS = ("asr", "translation", "mqm", "esa")
TRANSCRIPTS = (
    "commonvoice_tr/whisper_small",
    "commonvoice_fi/mms_mms-1b-all",
    "voxpopuli_fi/whisper_large-v2",
)


def unpacked(path):
    return lzma.decompress(mirror_path(f"{path}.xz").read_bytes()).decode()


def transcripts(name):
    rows = list(csv.DictReader(io.StringIO(unpacked(f"asr/{name}.tsv")), delimiter="\t"))
    return ["".join(f"{row[column]}\n" for row in rows) for column in ("reference", "inferred")]


def ours(*pair):
    found = scores("asr", *pair)
    return found["wer"], found["cer"]


def jiwers_wer(*pair):
    return 100 * jiwer.wer(*(text.splitlines() for text in pair))


def jiwers_scores(*pair):
    return jiwers_wer(*pair), 100 * jiwer.cer(*(text.splitlines() for text in pair))


def cpu_seconds(work, pair):
    start = time.process_time()
    work(*pair)
    return time.process_time() - start


def speed():
    for name in TRANSCRIPTS:
        pair = transcripts(name)
        assert all(
            abs(one - other) < 1e-9 for one, other in zip(ours(*pair), jiwers_scores(*pair), strict=True)
        )
        runs = [
            [cpu_seconds(work, pair) for work in (ours, jiwers_scores, jiwers_wer)] for _ in range(REPEATS)
        ]
        own, both, wer = map(min, zip(*runs, strict=True))
        print(
            f"{name}: {own:.3f} s for WER and CER, {own / both:.2f} of jiwer's time for both, "
            f"and {own / wer:.2f} of its time for WER alone"
        )
        yield own <= both


def respelt(text, copy):
    """Each of 26 copies has words of its own, so that the vocabulary grows as well."""
    letters, shift = string.ascii_lowercase, copy % 26
    return text.translate(str.maketrans(letters, letters[shift:] + letters[:shift]))


def with_references(pair):
    copies = range(-(-WORDS // len(pair[0].split())))
    gold, output = ("".join(respelt(text, copy) for copy in copies) for text in pair)
    return {"gold.txt": gold, "system.txt": output}


def asr_files():
    return with_references(transcripts(TRANSCRIPTS[0]))


def translation_files():
    texts = (unpacked(f"mt/wmt24-en-cs/systems/{name}.txt") for name in ("refA", "GPT-4"))
    return with_references([text.partition("\n")[2] for text in texts])


def mqm_files():
    """All 14 systems, whose words make up the million together."""
    header, *rows = (line.split("\t") for line in unpacked("mt/mqm-ted-ende/mqm_ted_ende.tsv").splitlines())
    size = sum(len(text.split()) for text in {(row[0], row[3]): row[6] for row in rows}.values())
    grown = [header]
    for copy in range(-(-WORDS // size)):
        for system, document, place, segment, rater, source, target, *rest in rows:
            text = respelt(target, copy).replace(respelt("v>", copy), "v>")
            grown.append(
                [system, f"{document}.{copy}", place, f"{copy}.{segment}", rater, source, text, *rest]
            )
    return {"gold.tsv": "".join("\t".join(row) + "\n" for row in grown)}


def esa_files():
    text, table = unpacked("mt/wmt24-en-cs/systems/GPT-4.txt"), io.StringIO()
    lines = text.split("\n")[:-1]
    rows = [row for row in csv.reader(io.StringIO(unpacked("mt/wmt24-en-cs/esa.csv"))) if row[1] == "GPT-4"]
    rated = {int(row[2]) for row in rows if row[3] == "TGT" and "#" not in row[7] and row[7] != "canary"}
    copies = range(-(-WORDS // sum(len(lines[line].split()) for line in rated)))
    for copy, start in zip(copies, count(0, len(lines))):
        moved = ([*row[:2], int(row[2]) + start, *row[3:7], f"{copy}{row[7]}", *row[8:]] for row in rows)
        csv.writer(table).writerows(row for row in moved if row[2] - start in rated)
    return {"gold.csv": table.getvalue(), "GPT-4.txt": "".join(respelt(text, copy) for copy in copies)}


def memory(commands, tasks):
    for task in tasks:
        with tempfile.TemporaryDirectory() as folder:
            files = globals()[f"{task}_files"]()
            for name, text in files.items():
                Path(folder, name).write_text(text, encoding="utf-8")
            yield from fits(commands, task, [Path(folder, name) for name in files])


if __name__ == "__main__":
    is_timed, *measured = asked_for(sys.argv[1:], TASKS)
    met = [*(speed() if is_timed else ()), *memory(*measured)]
    sys.exit(not all(met))
