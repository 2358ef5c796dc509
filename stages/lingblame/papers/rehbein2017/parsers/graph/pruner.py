"""A small log-linear model of each word's head, which rules out most arcs before trees are searched."""

import numpy as np

from lingblame.papers.rehbein2017.parsers.graph.features import LAYOUT, PRUNER_TEMPLATES, describe_arc
from lingblame.papers.rehbein2017.parsers.linear.compiled import Indices, kernel, wide
from lingblame.papers.rehbein2017.parsers.linear.templates import feature_buffer, locate
from lingblame.papers.rehbein2017.parsers.linear.treebank import HEAD
from lingblame.papers.rehbein2017.parsers.linear.weights import Weights, adjust, total
from lingblame.support.arrays import Bools, Floats, Ints

_KEPT_HEADS = 15
_LOG_ODDS = 6.0
_RATE = 0.1
_SMALL_GRADIENT = 0.002


def candidate_arcs(weights: Weights, words: Ints) -> Bools:
    """Mark the likely `[dependent, head]` arcs. They include a chain through all words, so a tree exists."""
    size = len(words) - 1
    scores = np.full((size, size), -np.inf)
    _score_arcs(weights, PRUNER_TEMPLATES, words, LAYOUT.vector(), feature_buffer(PRUNER_TEMPLATES), scores)
    candidates = np.eye(size, k=-1, dtype=np.bool_)
    best = np.argsort(-scores, axis=1, kind="stable")[:, :_KEPT_HEADS]
    rows = np.arange(size)[:, None]
    candidates[rows, best] |= scores[rows, best] > scores[rows, best[:, :1]] - _LOG_ODDS
    return candidates


def learn_heads(weights: Weights, words: Ints, tree: Ints, time: float) -> None:
    """One step of stochastic gradient ascent on the log-probability of the gold heads."""
    size = len(words) - 1
    atoms, features = LAYOUT.vector(), feature_buffer(PRUNER_TEMPLATES)
    scores = np.full((size, size), -np.inf)
    _score_arcs(weights, PRUNER_TEMPLATES, words, atoms, features, scores)
    _follow_gradient(weights, PRUNER_TEMPLATES, words, atoms, features, scores, tree[HEAD], time)


@kernel
def _score_arcs(
    weights: Weights, templates: Ints, words: Ints, atoms: Ints, features: Indices, scores: Floats
) -> None:
    for dependent in range(1, len(scores)):
        for head in range(len(scores)):
            if head != dependent:
                describe_arc(atoms, words, head, dependent)
                count = locate(templates, atoms, words, weights, features)
                scores[dependent, head] = total(weights, features, count)


@kernel
def _follow_gradient(
    weights: Weights,
    templates: Ints,
    words: Ints,
    atoms: Ints,
    features: Indices,
    scores: Floats,
    heads: Ints,
    time: float,
) -> None:
    for dependent in range(1, len(scores)):
        best, mass = -np.inf, 0.0
        for head in range(len(scores)):
            best = max(best, scores[dependent, head])
        for head in range(len(scores)):
            scores[dependent, head] = np.exp(scores[dependent, head] - best)
            mass += scores[dependent, head]
        for head in range(len(scores)):
            gradient = (head == heads[dependent]) - scores[dependent, head] / mass
            if abs(gradient) > _SMALL_GRADIENT:
                describe_arc(atoms, words, head, dependent)
                count = locate(templates, atoms, words, weights, features)
                adjust(weights, features, count, wide(0), _RATE * gradient, time)
