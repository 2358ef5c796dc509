"""Black boxes whose errors have a known mechanism, on an invented language, and how experiments fare on them.

A box *suffers* from a property if a word that has it is wrong more often. It only *correlates* with it if the
errors go with the places where gold has such words, whatever stands there now.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np
import pandas as pd

from lingblame.analysis.evaluated import EvaluatedCorpus
from lingblame.analysis.gold import read_gold
from lingblame.analysis.settings import CorpusSettings
from lingblame.core.family import ColumnUse, WordColumn
from lingblame.experiments import gold_input, more_data, swaps
from lingblame.experiments.pairing import Subject
from lingblame.experiments.rewrites import apply_rewrites, own_rewrite
from lingblame.features.language import Language
from lingblame.formats.entities import TAG
from lingblame.systems.answers import as_output
from lingblame.systems.layers import LAYERS, up_to
from support.samples import input_of

BASE, EFFECT, ODDNESS, DIFFICULTY = 0.15, 0.2, 0.1, 0.12
"""Chances of an error: of any word, and what a mechanism, any swap, and a form's own difficulty add."""
LANGUAGE = Language(mfe=1.0)
_ENDINGS = {"Nom": "", "Acc": "em", "Gen": "is", "Dat": "ul"}
_SYLLABLES = [first + second for first in "bdfgklmnprstv" for second in "aeiou"]


@cache
def _stems(kind, count):
    """With Zipf's weights. Long stems are cut into many subwords, and are commoner among the rare ones."""
    random = np.random.default_rng([count, len(kind)])
    sizes = np.where(random.random(count) < np.linspace(0.2, 0.7, count), 4, 2)
    stems = list(dict.fromkeys("".join(random.choice(_SYLLABLES, size)) + kind for size in sizes))
    weights = 1 / np.arange(5, len(stems) + 5)
    return stems, weights / weights.sum()


def _draw(random, kind, count, size):
    stems, weights = _stems(kind, count)
    return iter([stems[each] for each in random.choice(len(stems), size, p=weights)])


def treebank(sentences, seed):
    """A verb with its nouns. In a third of the nouns, the accusative is spelt like the nominative."""
    random, lines = np.random.default_rng(seed), []
    nouns, verbs = _draw(random, "n", 700, 4 * sentences), _draw(random, "vr", 30, sentences)
    for number in range(sentences):
        verb = next(verbs)
        rows = [(verb, verb, "VERB", "_", 0, "root")]
        cases = {"Nom": "nsubj", "Acc": "obj", "Gen": "obl", "Dat": "iobj"}
        for case, relation in list(cases.items())[: random.integers(2, 5)]:
            stem = next(nouns)
            ending = "" if case == "Acc" and stem[0] in "bdfg" else _ENDINGS[case]
            rows += [("ta", "ta", "DET", "_", len(rows) + 2, "det")] * (random.random() < 0.4)
            rows.append((stem + ending, stem, "NOUN", f"Case={case}", 1, relation))
        lines += [f"# sent_id = {number}", f"# text = {' '.join(row[0] for row in rows)}"]
        lines += [
            "{}\t{}\t{}\t{}\t_\t{}\t{}\t{}\t_\t_".format(at, *row) for at, row in enumerate(rows, 1)
        ] + [""]
    return "\n".join(lines) + "\n"


def names(sentences, seed):
    """Each sentence has two names, of one or two words."""
    random, lines = np.random.default_rng(seed), []
    drawn = _draw(random, "sky", 1500, 2 * sentences)
    for _ in range(sentences):
        for before in ("met", "near"):
            name = next(drawn).title()
            kind = "PER" if name[0] < "M" else "LOC"
            lines += [
                f"{before} O",
                f"{name} B-{kind}",
                *[f"{name[::-1].title()} I-{kind}"] * (name[1] == "a"),
            ]
        lines.append("")
    return "\n".join(lines) + "\n"


@cache
def training_text(task):
    return (names if task == "ner" else treebank)(900, 10**6)


def pieces(forms):
    return np.array([1 + 2 * (len(form) > 8) for form in forms])


@dataclass(frozen=True, eq=False)
class World:
    """One test text, whose forms have difficulties of their own."""

    task: str
    sentences: int
    seed: int

    @cached_property
    def gold(self):
        text = (names if self.task == "ner" else treebank)(self.sentences, self.seed)
        inputs = [input_of(text, "gold"), input_of(training_text(self.task), "train")]
        return read_gold(CorpusSettings(self.task, "und", "", self.seed, 1, 20), inputs, LANGUAGE, None)

    @cached_property
    def _training(self):
        train, analyses = self.gold.context.train, defaultdict(set)
        for form, feats in zip(train.form, train.feats, strict=True):
            analyses[form].add(feats)
        return Counter(train.lemma), analyses

    def has(self, name, words):
        """Marks the words with the property that an experiment changes."""
        lemmas, analyses = self._training
        rules = {
            "common_words": lambda form, lemma, feats: lemmas[lemma] < 5,
            "seen_forms": lambda form, lemma, feats: lemmas[lemma] > 0 and form not in analyses,
            "unambiguous_forms": lambda form, lemma, feats: bool(analyses.get(form, set()) - {feats}),
            "fewer_subwords": lambda form, lemma, feats: len(form) > 8,
            "seen_names": lambda form, lemma, feats: form not in analyses,
            "own": lambda form, lemma, feats: form.endswith("is"),
        }
        return np.array(list(map(rules[name], words.form, words.lemma, words.feats)))

    def luck(self, *columns):
        """A number from 0 to 1 for each row, which is the same whenever the row is."""
        mixed = np.full(len(columns[0]), self.seed, np.uint64)
        for column in columns:
            mixed = pd.util.hash_array(mixed + pd.util.hash_array(np.asarray(column)))
        return mixed / 2.0**64

    def subject(self, box):
        output = self.gold.evaluate(box(self.gold.scored, up_to(min(box.accepts, key=LAYERS.index))))
        columns = {
            **output.shared_columns,
            "subwords": WordColumn(pieces(output.words.form), ColumnUse("pieces")),
        }
        output = replace(output, shared_columns=columns)
        corpus = EvaluatedCorpus(
            "planted", self.gold.task, output.words, self.gold.features, {"box": output}, 1
        )
        return Subject(box, self.gold, output, corpus.clusters, self.seed), corpus


@dataclass(frozen=True, eq=False)
class Box:
    """It copies gold, but for the words that it gets wrong. So it is a `System` that no wrapper shields."""

    world: World
    mechanism: str
    suffers: bool = True
    accepts: frozenset = frozenset({"words"})
    train: object = None
    signature = ""

    def trained_on(self, train):
        return replace(self, train=train)

    def added(self, words, layer):
        """The chance of an error that the mechanism adds to each word."""
        if self.mechanism == "layers":
            return np.full(len(words), self.suffers * EFFECT / 10 * LAYERS[::-1].index(layer))
        if self.mechanism == "more_data":
            size = len(self.train) / len(self.world.gold.context.train)
            return np.full(len(words), BASE * (size**-0.3 - 1) * self.suffers)
        if self.suffers:
            return EFFECT * self.world.has(self.mechanism, words)
        gold = self.world.gold.scored
        return EFFECT * self.world.has(self.mechanism, gold)[np.searchsorted(gold.line, words.line)]

    def __call__(self, words, given):
        world, layer, gold = self.world, max(given, key=LAYERS.index), self.world.gold.scored
        difficulty = DIFFICULTY / 2 * np.sign(world.luck(words.form) - 0.5) * (words.upos != "DET")
        difficulty *= self.mechanism not in ("layers", "more_data")
        chance = BASE + self.added(words, layer) + 2 * difficulty
        chance += ODDNESS * (words.form != gold.form[np.searchsorted(gold.line, words.line)])
        setting = np.full(len(words), LAYERS.index(layer) + 4 * len(self.train or ()))
        is_wrong = world.luck(words.line, words.form, setting) < chance
        if world.task != "ner":
            wrong = replace(words, relation=np.where(is_wrong, "dep", words.relation))
            return as_output(wrong, "box", ("head", "relation"))
        tags = words.extra[TAG]
        tags = np.where(is_wrong & np.char.startswith(tags.astype(str), "B"), "B-MISC", tags)
        tags[1:][(tags[:-1] == "B-MISC") & (tags[1:] != "O")] = "I-MISC"
        return as_output(replace(words, extra={TAG: tags}), "box", (TAG,))


def _ending(new):
    return lambda words: [word.removesuffix("is") + new if word.endswith("is") else word for word in words]


def _trials(world, suffers):
    """Each experiment's result on the box that is made for it, with the true gain."""
    known = swaps.OF_NAMES[:1] if world.task == "ner" else swaps.OF_WORDS
    for swap in known:
        subject, _ = world.subject(Box(world, swap.experiment.name, suffers))
        (result,) = swaps.matched_swaps(subject, LANGUAGE, 4, [swap])
        has = world.has(swap.experiment.name, world.gold.scored)[
            (items := subject.output.evaluation.items.in_budget)
        ]
        yield result, suffers * 100 * EFFECT * (result.coverage or np.nan) * has.sum() / items.sum()
    if world.task == "ner":
        return
    subject, _ = world.subject(Box(world, "layers", suffers, frozenset(LAYERS)))
    yield from ((result, suffers * 10 * EFFECT) for result in gold_input.step_by_step(subject))
    subject, _ = world.subject(Box(world, "own", suffers))
    (rewritten,) = apply_rewrites({"own": (_ending("os"), _ending("wis"))}, world.gold.scored, ())
    yield own_rewrite(subject, rewritten), suffers * 100 * EFFECT * world.has("own", world.gold.scored).mean()
    last, forecast = more_data.learning_curve(
        *world.subject(Box(world, "more_data", suffers, train=world.gold.context.train))
    )
    yield last, suffers * 100 * BASE * (2**0.3 - 1)
    yield forecast, suffers * 100 * BASE * (1 - 2**-0.3)


def simulate(runs, sentences=400, first_seed=0):
    """A row for each run, experiment and box. The true gain is the mean over the runs' texts."""
    rows = [
        {
            "experiment": result.experiment.name + " (forecast)" * (result.experiment.kind == "forecast"),
            "suffers": suffers,
            "truth": truth,
            **{key: getattr(result.gain, key, np.nan) for key in ("points", "low", "high")},
        }
        for seed in range(first_seed, first_seed + runs)
        for world in (World("udp", sentences, seed), World("ner", sentences, seed))
        for suffers in (True, False)
        for result, truth in _trials(world, suffers)
    ]
    frame = pd.DataFrame(rows)
    truth = frame.groupby(["experiment", "suffers"]).truth.transform("mean")
    return frame.assign(covers=(frame.low <= truth) & (truth <= frame.high), is_found=frame.low > 0)
