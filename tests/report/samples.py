"""Inputs for the report's tests, derived from the synthetic examples."""

import json
import random

from support.workspace import EXAMPLES

SCRIPT = "</script><script>window.hacked=1</script><img src=x onerror=\"window.hacked='1'\">"
FORMULA = "=1+1"
SHELL = "50%_$(x) \\input{y} & \"z'"
HOSTILE = [SCRIPT, FORMULA, SHELL]
NOISY_SYSTEMS = 6
CROWDED_CORPORA, TEAMS = 8, 24
LANGUAGES = ["qaa", "qab", "qac", "qad", "qae"]

# A user's parser: each word gets the arc that was commonest for its context in training.
PARSER = """\
import collections, sys
width = int(sys.argv[4])
def sentences(path):
    blocks = open(path, encoding="utf-8").read().strip().split("\\n\\n")
    return [[line.split("\\t") for line in block.split("\\n") if line[0] != "#"] for block in blocks]
def context(rows, index):
    return tuple(row[3] for row in rows[max(0, index - width + 1):index + width])
seen = collections.defaultdict(collections.Counter)
for rows in sentences(sys.argv[1]):
    for index, row in enumerate(rows):
        seen[context(rows, index)][int(row[6]) and int(row[6]) - index - 1, row[7]] += 1
with open(sys.argv[3], "w", encoding="utf-8") as output:
    for rows in sentences(sys.argv[2]):
        for index, row in enumerate(rows):
            (offset, row[7]), _ = (seen[context(rows, index)].most_common(1) or [((0, "root"), 0)])[0]
            row[6] = str(index + 1 + offset if offset and 0 <= index + offset < len(rows) else 0)
        print(*map("\\t".join, rows), "", sep="\\n", file=output)
"""
RENAMER = """\
import sys
text = open(sys.argv[1], encoding="utf-8").read()
open(sys.argv[2], "w", encoding="utf-8").write(text.replace("\\tobl\\t", "\\tmod\\t"))
"""


def sentences_of(name):
    blocks = (EXAMPLES / name).read_text(encoding="utf-8").strip().split("\n\n")
    return [[line.split("\t") for line in block.split("\n") if line[0] != "#"] for block in blocks]


def write(path, sentences):
    text = "".join("".join("\t".join(row) + "\n" for row in rows) + "\n" for rows in sentences)
    path.write_text(text, encoding="utf-8")
    return path


def changed(sentences, change):
    return [[change(list(row)) for row in rows] for rows in sentences]


def with_noise(sentences, seed):
    dice = random.Random(seed)
    return changed(sentences, lambda row: [*row[:7], "dep", *row[8:]] if dice.random() < 0.2 else row)


def write_hostile(folder):
    """Every dative, which the output b mostly has wrong, is spelt as one of `HOSTILE`."""
    hebrew = {ord("a") + index: 0x5D0 + index for index in range(26)}

    def respell(row):
        row[1] = HOSTILE[len(row[1]) % 3] if "Case=Dat" in row[5] else row[1].translate(hebrew)
        row[7] = row[7].replace("obl", "<b>obl</b>")
        return row

    gold = sentences_of("udp/gold.conllu")
    systems = {}
    for number, (name, source) in enumerate(zip(HOSTILE, "bab", strict=True)):
        parsed = [
            [[*word[:6], *row[6:]] for word, row in zip(words, rows, strict=True)]
            for words, rows in zip(gold, sentences_of(f"udp/system-{source}.conllu"), strict=True)
        ]
        systems[name] = write(folder / f"{number}.conllu", changed(parsed, respell))
    return write(folder / "gold.conllu", changed(gold, respell)), systems


def write_crowd(folder, gold):
    """Many outputs on corpora that are too small to cost much. The last corpus is said to be Turkish."""
    corpora = {}
    for number in range(CROWDED_CORPORA):
        name, sentences = f"crowd{number}", gold[3 * number : 3 * number + 3]
        for team in range(TEAMS):
            write(folder / f"{name}-team{team}.conllu", with_noise(sentences, team))
        corpora[name] = {
            "language": "tr" if number == CROWDED_CORPORA - 1 else "qai",
            "gold": write(folder / f"{name}.conllu", sentences).name,
            "submissions": name + "-{system}.conllu",
        }
    return corpora


def write_study(folder, python):
    gold, corpora = sentences_of("udp/gold.conllu"), {}
    for number, language in enumerate(LANGUAGES):
        part = slice(10 * number, 10 * number + 100)
        files = {
            name: write(folder / f"{language}-{name}.conllu", sentences_of(f"udp/{name}.conllu")[part]).name
            for name in ("gold", "system-a", "system-b")
        }
        corpora[language] = {
            "language": language,
            "train": write(folder / f"{language}.conllu", sentences_of("treebank.conllu")[part]).name,
            "gold": files["gold"],
            "systems": {"a": files["system-a"], "b": files["system-b"]},
            "encodings": ["prep"],
        }
    # An encoding of the user's, from which there is no way back.
    (folder / "rename.py").write_text(RENAMER)
    corpora["qae"]["own_encodings"] = {"own": {"convert": f"'{python}' -S rename.py {{input}} {{output}}"}}
    # Its last word swallows the full stop, so neither has a label.
    joined = [
        [*rows[:-2], [rows[-2][0], rows[-2][1] + rows[-1][1], *rows[-2][2:]]]
        for rows in sentences_of("udp/system-a.conllu")[10:110]
    ]
    joined = [[[*row[:6], str(min(int(row[6]), len(rows))), *row[7:]] for row in rows] for rows in joined]
    corpora["qab"]["systems"]["joined"] = write(folder / "joined.conllu", joined).name
    for seed in range(NOISY_SYSTEMS):
        write(folder / f"noise-{seed}.conllu", with_noise(gold, seed))
    corpora["noise"] = {
        "language": "qaf",
        "gold": write(folder / "whole.conllu", gold).name,
        "submissions": "noise-{system}.conllu",
    }
    bare = changed(gold[:3], lambda row: [*row[:2], "_", *row[3:5], "_", *row[6:]])
    write(folder / "tiny-perfect.conllu", bare)
    write(folder / "tiny-cut.conllu", bare[:1])
    corpora["tiny"] = {
        "language": "qag",
        "gold": write(folder / "bare.conllu", bare).name,
        "submissions": "tiny-{system}.conllu",
    }
    corpora["unparsed"] = {"language": "qah", "gold": "whole.conllu", "encodings": ["cop-prep-coord"]}
    corpora["mwe"] = {
        "language": "qaa",
        "task": "vmwe",
        "gold": str(EXAMPLES / "vmwe/gold.cupt"),
        "systems": {"a": str(EXAMPLES / "vmwe/system-a.cupt")},
    }
    corpora["roles"] = {
        "language": "qaa",
        "task": "sem",
        "gold": str(EXAMPLES / "sem/gold.txt"),
        "systems": {"a": str(EXAMPLES / "sem/system-a.txt")},
    }
    corpora |= write_crowd(folder, gold)
    (folder / "parser.py").write_text(PARSER)
    command = f"'{python}' -S parser.py {{train}} {{input}} {{output}}"
    params = {
        "corpora": {"all": {"members": corpora}},
        "parsers": {
            "narrow": {"kind": "command", "command": f"{command} 1"},
            "wide": {"kind": "command", "command": f"{command} 2", "corpora": ["qaa"], "seeds": 2},
        },
        "classifier": {"trees": 5},
        "diagnosis": {"resamples": 200},
    }
    (folder / "params.yaml").write_text(json.dumps(params))
