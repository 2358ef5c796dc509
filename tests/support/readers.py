"""The example files of udp, sem, vmwe and mt, and random damage to a file."""

from lingblame.tasks.registry import task_named
from support.samples import input_of
from support.workspace import EXAMPLES

PAIRS = {
    "udp": ("udp/gold.conllu", "udp/system-a.conllu"),
    "sem": ("sem/gold.txt", "sem/system-a.txt"),
    "vmwe": ("vmwe/gold.cupt", "vmwe/system-a.cupt"),
    "mt": ("mt/gold.tags", "mt/system-a.txt"),
}
_INSERTS = [*"\t\n\r 019-._#*:;|=x²{}[]&!'\"\x00\xa0", "\n\n", "1-2", "```", "9" * 20]


def judge(task, gold, system, **options):
    kind, files = task_named(task), (input_of(gold, "gold"), input_of(system, "system", "a"))
    chosen = kind.options_from(options)
    return kind.evaluate(kind.read_gold(files[:1], files[1:], chosen), files[1], chosen)


def summary(task, evaluation):
    return task_named(task).summary(evaluation)


def first_sentences(task):
    end = "\n" if task == "mt" else "\n\n"
    return [end.join((EXAMPLES / file).read_text().split(end)[:3]) + end for file in PAIRS[task]]


def damaged(content, draw):
    """With a few characters, cells or lines replaced, dropped, repeated or moved."""
    for _ in range(draw.randint(1, 3)):
        separator = draw.choice(["", "\t", "\n", "\n\n"])
        pieces = content.split(separator) if separator else list(content) or [""]
        start = draw.randrange(len(pieces))
        inserts = draw.choice([[], draw.choices(_INSERTS, k=draw.randint(1, 2)), [draw.choice(pieces)]])
        pieces[start : start + draw.choice([0, 1, 1, 2, 30])] = inserts
        content = separator.join(pieces)
    return content
