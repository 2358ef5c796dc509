"""The transition parser: beam search, and a perceptron with max-violation updates (Huang et al. 2012).

A transition scores the sum of two models: a wide one over the four moves, and a narrower one over the
labels of each direction. Reading every label's weight for every feature would take several times as long.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lingblame.core.corpus import Corpus
from lingblame.papers.rehbein2017.parsers.linear import Indices, Singles, kernel, wide
from lingblame.papers.rehbein2017.parsers.linear.weights import (
    Weights,
    adjust,
    averaged,
    drop_some,
    feature_buffer,
    fetch_runs,
    locate,
    new_weights,
    padded,
    totals,
)
from lingblame.papers.rehbein2017.parsers.linear.words import HEAD, LABEL, Labels, Treebank, sentence_tables
from lingblame.papers.rehbein2017.parsers.settings import Progress, TransitionSettings
from lingblame.papers.rehbein2017.parsers.transition.features import (
    ATOMS,
    LABEL_TEMPLATES,
    MOVE_TEMPLATES,
    describe,
)
from lingblame.papers.rehbein2017.parsers.transition.system import (
    ARC_LABEL,
    CELL_SIZE,
    LEFT,
    MOVE,
    PREVIOUS,
    RIGHT,
    STATE_SIZE,
    Records,
    advance,
    arc_of,
    is_final,
    is_legal,
    oracle,
    read_tree,
    start,
    swap_limit,
)
from lingblame.support.arrays import Bools, Floats, Ints
from lingblame.support.files import derive_seed

_REACH = 128.0
_STAY = -1
"""The move of a finished analysis, which waits in the beam for those that swapped more often."""


class Model(NamedTuple):
    weights: Weights
    move_templates: Ints
    label_templates: Ints
    allowed: Bools


class Chart(NamedTuple):
    """Working memory for one sentence at a time."""

    states: Records
    cells: Records
    scores: Floats
    beam: Ints
    """The live states, best first."""
    offers: Ints
    """The best (state, move, label) continuations so far, best first."""
    offer_scores: Floats
    atoms: Ints
    features: Indices
    label_features: Indices
    move_scores: Singles
    label_scores: Singles
    reach: float
    """A state this far behind the best one is dropped, which spares most of the beam at easy steps."""


def new_chart(longest: int, beam: int, labels: int) -> Chart:
    states = 2 * (longest + swap_limit(longest)) * (beam + 1) + 1
    return Chart(
        states=np.zeros((states, STATE_SIZE), dtype=np.int32),
        cells=np.zeros((longest + 2 * states, CELL_SIZE), dtype=np.int32),
        scores=np.zeros(states),
        beam=np.zeros(beam, dtype=np.int64),
        offers=np.zeros((beam + 1, 3), dtype=np.int64),
        offer_scores=np.zeros(beam + 1),
        atoms=ATOMS.vector(),
        features=feature_buffer(MOVE_TEMPLATES, LABEL_TEMPLATES),
        label_features=feature_buffer(LABEL_TEMPLATES),
        move_scores=np.zeros(4, dtype=np.float32),
        label_scores=np.zeros(padded(2 * labels), dtype=np.float32),
        reach=_REACH * beam**0.5,
    )


def parse_sentence(model: Model, chart: Chart, words: Ints) -> Ints:
    tree = np.zeros((2, len(words) - 1), dtype=np.int64)
    _search(model, chart, words, tree, np.zeros((0, 2), dtype=np.int64), 0.0)
    read_tree(chart.states, chart.cells, int(chart.beam[0]), tree)
    return tree


def learn_sentence(
    model: Model, chart: Chart, words: Ints, tree: Ints, moves: Ints, margin: float, time: float
) -> None:
    """Update where the best analysis leads the oracle's `moves` most. Each wrong arc adds `margin` to it."""
    right, wrong = _search(model, chart, words, tree, moves, margin)
    if right != wrong:
        _update(model, chart, words, right, wrong, time)


@kernel
def _search(
    model: Model, chart: Chart, words: Ints, tree: Ints, moves: Ints, margin: float
) -> tuple[int, int]:
    """Fill the beam with finished analyses; return the oracle's and the best state at the worst violation.

    Given `moves`, the oracle's state `gold` advances in step with the beam, inside it or not. A tree that
    needs more swaps than the limit is learnt up to that point.
    """
    states, cells, scores, beam, offers = chart.states, chart.cells, chart.scores, chart.beam, chart.offers
    length = len(words) - 2
    start(states, cells, length)
    live, used = 1, 1
    beam[0] = gold = right = wrong = step = 0
    scores[0] = gold_score = worst = 0.0
    while True:
        gold_move, gold_label = (moves[step, 0], moves[step, 1]) if step < len(moves) else (_STAY, 0)
        if gold_move != _STAY and not is_legal(states, cells, gold, gold_move, length):
            break
        count, running, gold_seen = 0, gold_move != _STAY, False
        for rank in range(live):
            state = beam[rank]
            if is_final(states, state):
                count = _offer(chart, count, scores[state], state, wide(_STAY), wide(0))
                continue
            running = True
            _score(model, chart, words, state)
            if state == gold and gold_move != _STAY:
                gold_score += _gain(model, chart, gold_move, gold_label)
                gold_seen = True
            count = _expand(model, chart, count, state, tree, gold_move if state == gold else _STAY, margin)
        if not running:
            break
        if gold_move != _STAY and not gold_seen:
            _score(model, chart, words, gold)
            gold_score += _gain(model, chart, gold_move, gold_label)
        old_gold, live = gold, count
        while chart.offer_scores[live - 1] < chart.offer_scores[0] - chart.reach:
            live -= 1
        for rank in range(live):
            state, move, label = offers[rank, 0], offers[rank, 1], offers[rank, 2]
            beam[rank] = state if move == _STAY else used
            if move != _STAY:
                advance(states, cells, state, used, move, label, length)
                scores[used] = chart.offer_scores[rank]
                if state == old_gold and move == gold_move and label == gold_label:
                    gold = used
                used += 1
        if gold_move != _STAY and gold == old_gold:
            advance(states, cells, gold, used, gold_move, gold_label, length)
            gold = used
            used += 1
        if beam[0] != gold and scores[beam[0]] - gold_score >= worst:
            worst, right, wrong = scores[beam[0]] - gold_score, gold, beam[0]
        step += 1
    return right, wrong


@kernel
def _score(model: Model, chart: Chart, words: Ints, state: int) -> None:
    """Fill the chart's move and label scores for one state."""
    describe(chart.atoms, words, chart.states, chart.cells, state)
    weights, values, features = model.weights, model.weights.values, chart.features
    # The label weights arrive from memory while the move features are hashed.
    label_count = 0
    if is_legal(chart.states, chart.cells, state, wide(RIGHT), len(words) - 2):
        label_count = locate(model.label_templates, chart.atoms, words, weights, chart.label_features)
        fetch_runs(weights, chart.label_features, label_count, len(chart.label_scores))
    shift = swap = left = right = np.float32(0)
    for index in range(locate(model.move_templates, chart.atoms, words, weights, features)):
        run = wide(features[index])
        shift += values[run]
        swap += values[run + 1]
        left += values[run + 2]
        right += values[run + 3]
    chart.move_scores[0], chart.move_scores[1], chart.move_scores[2], chart.move_scores[3] = (
        shift,
        swap,
        left,
        right,
    )
    totals(weights, chart.label_features, label_count, chart.label_scores)


@kernel
def _gain(model: Model, chart: Chart, move: int, label: int) -> float:
    gain = np.float64(chart.move_scores[move])
    if move >= LEFT:
        gain += chart.label_scores[(move - LEFT) * model.allowed.shape[1] + label]
    return gain


@kernel
def _expand(
    model: Model, chart: Chart, count: int, state: int, tree: Ints, gold_move: int, margin: float
) -> int:
    """Offer the legal moves of the state just scored. An arc is offered with its best label only, since
    variants that differ in a label would crowd other structures out of the beam."""
    labels = model.allowed.shape[1]
    for move in range(4):
        if not is_legal(chart.states, chart.cells, state, move, tree.shape[1] - 1):
            continue
        score = chart.scores[state] + chart.move_scores[move]
        if gold_move != _STAY and move != gold_move:
            score += margin
        best_label = 0
        if move >= LEFT:
            head, dependent = arc_of(chart.states, chart.cells, state, move)
            best = -np.inf
            for label in range(labels):
                value = chart.label_scores[(move - LEFT) * labels + label] + 0.5 * margin * (
                    label != tree[LABEL, dependent]
                )
                if value > best and model.allowed[wide(head == 0), label]:
                    best, best_label = value, label
            score += best + margin * (head != tree[HEAD, dependent])
        count = _offer(chart, count, score, state, move, best_label)
    return count


@kernel
def _offer(chart: Chart, count: int, score: float, state: int, move: int, label: int) -> int:
    """Insert a continuation among the `count` sorted offers, after its equals; return their new number."""
    offers, scores = chart.offers, chart.offer_scores
    place = count
    while place and scores[place - 1] < score:
        scores[place] = scores[place - 1]
        for field in range(3):
            offers[place, field] = offers[place - 1, field]
        place -= 1
    scores[place], offers[place, 0], offers[place, 1], offers[place, 2] = score, state, move, label
    return min(count + 1, len(chart.beam))


@kernel
def _update(model: Model, chart: Chart, words: Ints, right: int, wrong: int, time: float) -> None:
    """Reward one path and punish the other, back to where they part. A state is newer than its ancestors."""
    states, weights, features = chart.states, model.weights, chart.features
    while right != wrong:
        state, change = (right, 1.0) if right > wrong else (wrong, -1.0)
        previous, move = wide(states[state, PREVIOUS]), wide(states[state, MOVE])
        describe(chart.atoms, words, states, chart.cells, previous)
        count = locate(model.move_templates, chart.atoms, words, weights, features)
        adjust(weights, features, count, move, change, time)
        if move >= LEFT:
            count = locate(model.label_templates, chart.atoms, words, weights, features)
            outcome = (move - LEFT) * model.allowed.shape[1] + states[state, ARC_LABEL]
            adjust(weights, features, count, outcome, change, time)
        right, wrong = (previous, wrong) if right > wrong else (right, previous)


_MARGIN = 100.0
_DROPOUT = 0.2
_WEIGHTS_PER_WORD = 128


@dataclass(frozen=True)
class TransitionParser:
    model: Model
    labels: Labels
    beam: int

    def parse(self, corpus: Corpus) -> Corpus:
        sentences = sentence_tables(corpus)
        chart = new_chart(max(map(len, sentences), default=0), self.beam, len(self.labels.names))
        return self.labels.annotate(corpus, [parse_sentence(self.model, chart, words) for words in sentences])


def train(
    settings: TransitionSettings, train: Corpus, dev: Corpus, seed: int, progress: Progress | None = None
) -> TransitionParser:
    """Train for a fixed number of epochs; `dev` is not read."""
    treebank = Treebank.of(train)
    labels = treebank.labels
    moves = [oracle(tree) for tree in treebank.trees]
    weights = new_weights(_WEIGHTS_PER_WORD * len(train), 2 * len(labels.names))
    chart = new_chart(max(map(len, treebank.sentences)), settings.beam, len(labels.names))
    random = np.random.default_rng(derive_seed(seed, settings.kind))
    for index, time in treebank.schedule(settings.epochs, random, progress):
        templates = (drop_some(full, _DROPOUT, random) for full in (MOVE_TEMPLATES, LABEL_TEMPLATES))
        model = Model(weights, next(templates), next(templates), labels.allowed)
        words, tree = treebank.sentences[index], treebank.trees[index]
        learn_sentence(model, chart, words, tree, moves[index], _MARGIN, time)
    model = Model(averaged(weights), MOVE_TEMPLATES, LABEL_TEMPLATES, labels.allowed)
    return TransitionParser(model, labels, settings.beam)
