"""The example files of every task, and random damage to a file."""

from lingblame.tasks.registry import task_named
from support.samples import input_of
from support.workspace import EXAMPLES

FILES = {
    "udp": ("udp/gold.conllu", "udp/system-a.conllu"),
    **dict.fromkeys(("upos", "feats", "lemma"), ("tagging/gold.conllu", "tagging/system-a.conllu")),
    "ner": ("ner/gold.txt", "ner/system-a.txt"),
    "sem": ("sem/gold.txt", "sem/system-a.txt"),
    "vmwe": ("vmwe/gold.cupt", "vmwe/system-a.cupt"),
    "asr": ("asr/reference.txt", "asr/system-b.txt"),
    "translation": ("translation/reference.txt", "translation/system-a.txt"),
    "mt": ("mt/gold.tags", "mt/system-a.txt"),
    "mqm": ("mqm/ratings.tsv",),
    "esa": ("esa/ratings.csv", "esa/system-a.txt"),
    "inflection": ("inflection/gold.tsv", "inflection/system-a.tsv"),
    "surprisal": ("surprisal/gold.conllu", "surprisal/system-a.tsv"),
    "pairs": ("pairs/gold.tsv", "pairs/system-a.tsv"),
    "items": ("items/system-a.jsonl",),
    "table": ("table/outcomes.csv",),
}
"""Gold, and an output unless gold holds it."""
_INSERTS = [*"\t\n\r 019-._#*:;,|=x²{}[]&!'\"\x00\xa0\u0301", "\n\n", "1-2", "```", "9" * 20, "<v>", "NaN"]
_INSERTS += ["(", ")", "O", "I-", "S-X", "-DOCSTART-", "token", "lemma"]


def judge(task, gold, system=None, **options):
    kind, golds = task_named(task), [input_of(gold, "gold")]
    outputs = [] if system is None else [input_of(system, "system", "system-a")]
    chosen = kind.options_from(options)
    words = kind.read_gold(golds, outputs, chosen)
    return kind.evaluate(words, (outputs or kind.outputs_in(words, golds[0]))[0], chosen)


def summary(task, evaluation):
    return task_named(task).summary(evaluation)


def first_sentences(task):
    """The start of each of the task's files: 3 sentences, or 8 lines where no blank line parts them."""
    texts = [(EXAMPLES / file).read_text(encoding="utf-8") for file in FILES[task]]
    if task == "surprisal":
        return ["\n\n".join(texts[0].split("\n\n")[:3]) + "\n\n", texts[1].partition("\n4\t1\t")[0]]
    end, size = ("\n\n", 3) if "\n\n" in texts[0] else ("\n", 8)
    return [end.join(text.split(end)[:size]) + end for text in texts]


def damaged(content, draw):
    """With another separator, or a few characters, cells or lines replaced, dropped, repeated or moved."""
    if draw.random() < 0.1:
        return content.replace(draw.choice("\t\n ,O"), draw.choice(_INSERTS))
    for _ in range(draw.randint(1, 3)):
        separator = draw.choice(["", *(each for each in ("\t", ",", " ", "\n", "\n\n") if each in content)])
        pieces = content.split(separator) if separator else list(content) or [""]
        start = draw.randrange(len(pieces))
        inserts = draw.choice([[], draw.choices(_INSERTS, k=draw.randint(1, 2)), [draw.choice(pieces)]])
        pieces[start : start + draw.choice([0, 1, 1, 2, 30])] = inserts
        content = separator.join(pieces)
    return content
