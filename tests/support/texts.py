"""For the tasks on running text: judging strings in memory, and damaging them."""

import random
from dataclasses import replace

from lingblame.formats.frames import Frame
from lingblame.support.errors import LingblameError
from lingblame.tasks.registry import task_named
from support.samples import input_of

_DAMAGE = [
    *"\t\n\r \"',;.<>[]{}()#:-0\\\0\u00a0\u0301\u2028İ中🙌",
    "\n\n",
    "<v>",
    "</v>",
    "```",
    "9" * 30,
    "nan",
    "null",
]


def given(content, role, name, system=None):
    """`content` may be a pandas frame, or a pair of a file's name and its text."""
    name, content = content if isinstance(content, tuple) else (name, content)
    file = input_of(Frame(name, content) if hasattr(content, "columns") else content, role, system, name)
    return replace(file, sha256=name)


def judge_all(task, golds, outputs, **options):
    """The gold words, and each system's evaluation."""
    kind = task_named(task)
    chosen = kind.options_from(options)
    files = [given(gold, "gold", "ref") for gold in (golds if isinstance(golds, list) else [golds])]
    systems = [given(output, "system", "hyp", name) for name, output in outputs.items()]
    gold = kind.read_gold(files, systems, chosen)
    return gold, {
        each.system: kind.evaluate(gold, each, chosen) for each in systems or kind.outputs_in(gold, files[0])
    }


def judge(task, gold, output, **options):
    words, evaluations = judge_all(task, gold, {"mine": output}, **options)
    return words, evaluations["mine"]


def scores(task, gold, output, **options):
    return task_named(task).summary(judge(task, gold, output, **options)[1])


def notes(evaluation):
    return "\n".join(note.text for note in evaluation.notes)


def conllu(*sentences):
    """From sentences such as "talon/talo/NOUN/Case=Gen ./././PUNCT", where FEATS may be left out."""
    rows = (
        [
            f"{place}\t{form}\t{lemma}\t{upos}\t_\t{(feats or ['_'])[0]}\t_\t_\t_\t_\n"
            for place, (form, lemma, upos, *feats) in enumerate(
                (word.split("/") for word in sentence.split()), 1
            )
        ]
        for sentence in sentences
    )
    return "".join("".join(each) + "\n" for each in rows)


def survivors(read, *texts, rounds=200):
    """Call `read` on damaged copies of the texts, and count those that it takes. It may refuse, not crash."""
    dice, taken = random.Random(1), 0
    for _ in range(rounds):
        copies = list(texts)
        for _ in range(dice.randint(1, 3)):
            text = copies[side := dice.randrange(len(copies))]
            start = dice.randint(0, len(text))
            end = dice.choice([start, start, start + 1, start + 8, len(text)])
            copies[side] = text[:start] + dice.choice(["", *_DAMAGE]) + text[end:]
        try:
            read(*copies)
            taken += 1
        except LingblameError:
            pass
    return taken
