"""Judge parses that are given as text."""

from lingblame.core.corpus import Corpus
from lingblame.tasks import udp
from support.samples import input_of

OFFICIAL = {name: name.upper() for name in ("uas", "las", "clas", "mlas", "blex", "upos")}
OFFICIAL |= {"words": "Words", "feats": "UFeats", "lemma": "Lemmas"}
"""What udtools calls each score."""


def gold_of(content, name="gold"):
    return udp.read_train(input_of(content, "gold", name=name), udp.ParsingOptions())


def judge(gold, system, **options):
    """`gold` is text, or what `gold_of` made of it."""
    words = gold if isinstance(gold, Corpus) else gold_of(gold)
    return udp.evaluate(words, input_of(system, name="system"), udp.ParsingOptions(**options))


def scores(evaluation):
    return udp.TASK.summary(evaluation)


def notes(evaluation, *, undermining=False):
    return "\n".join(note.text for note in evaluation.notes if note.undermines or not undermining)
