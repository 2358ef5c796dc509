"""What the transition parser sees of a state. The templates extend those of Zhang and Nivre (2011).

`s0..s3` are the top of the stack and `b0..b3` the front of the buffer. After a slot's name, `l` and `r` mean
its latest dependent on that side, `l2` and `r2` the one before, `first` and `last` the ends of its subtree,
and `prev` and `next` its neighbours in the sentence.
"""

from lingblame.papers.rehbein2017.parsers.linear import kernel, wide
from lingblame.papers.rehbein2017.parsers.linear.weights import (
    SLOT_SIZE,
    AtomNames,
    distance_class,
    load_pair,
    load_word,
)
from lingblame.papers.rehbein2017.parsers.transition.system import (
    BUFFER,
    CHILD,
    CHILD_LABEL,
    EDGE,
    LABEL_SET,
    MOVE,
    NEXT,
    ON_LEFT,
    ON_RIGHT,
    PREVIOUS,
    SECOND,
    SECOND_LABEL,
    STACK,
    VALENCY,
    WORD,
    Records,
)
from lingblame.support.arrays import Ints

_AROUND = ("l", "l2", "first", "r", "r2", "last", "prev", "next")
_SIDE = ("label", "label2", "valency", "labels")
ATOMS = AtomNames(
    slots=(
        *("s0", "s1", "s2", "s3", "b0", "b1", "b2", "b3"),
        *(word + place for word in ("s0", "s1") for place in _AROUND),
    ),
    numbers=(
        *(f"{word}{side}.{name}" for word in ("s0", "s1", "s2") for side in "lr" for name in _SIDE),
        *("distance", "between", "shared", "gap", "order", "moves"),
    ),
)
_NUMBERS = SLOT_SIZE * len(ATOMS.slots)
_PAIR = _NUMBERS + ATOMS.numbers.index("distance")

MOVE_TEMPLATES = ATOMS.compile(
    "move",
    """
    order order+moves order+s0.tag+s1.tag order+s0.tag+s1.tag+b0.tag moves+s0.tag+s1.tag
    s0.form s0.fine s0.form+s0.tag s0.lemma+s0.tag s0.feats s0.suffix+s0.tag
    s1.form s1.fine s1.form+s1.tag s1.lemma+s1.tag s1.feats s1.suffix+s1.tag
    b0.form b0.fine b0.form+b0.tag b0.lemma+b0.tag b0.feats b0.suffix+b0.tag
    b1.form+b1.tag b1.fine b2.form s2.form+s2.tag s2.fine

    s0.tag+s1.tag s0.fine+s1.fine s0.feats+s1.feats s0.form+s1.form s0.lemma+s1.lemma
    s0.form+s0.tag+s1.tag s0.tag+s1.form+s1.tag s0.lemma+s1.fine s0.fine+s1.lemma
    s0.feats+s1.tag s0.tag+s1.feats s0.suffix+s0.tag+s1.tag s0.tag+s1.suffix+s1.tag s0.suffix+s1.suffix
    s0.each+s0.tag+s1.fine s1.each+s1.tag+s0.fine shared+s0.tag+s1.tag s0.shape+s1.shape+s0.tag+s1.tag
    s0.fine+b0.fine s0.form+b0.form s0.form+b0.tag s0.tag+b0.form s0.feats+b0.tag s0.fine+b0.feats
    s0.lemma+b0.lemma s1.fine+b0.fine s1.form+b0.tag s1.tag+b0.form s1.lemma+b0.lemma b0.form+b1.form

    s0.tag+s1.tag+b0.tag s0.fine+s1.fine+b0.fine s0.form+s1.tag+b0.tag s0.tag+s1.form+b0.tag
    s0.tag+s1.tag+b0.form s0.tag+s1.tag+s2.tag s0.fine+s1.fine+s2.fine s0.form+s1.tag+s2.tag
    s0.tag+s1.form+s2.tag s0.tag+s1.tag+s2.form s0.lemma+s2.lemma s0.tag+b0.tag+b1.tag
    s0.fine+b0.fine+b1.fine s0.form+b0.tag+b1.tag s0.tag+b0.form+b1.tag s0.tag+b0.tag+b1.form
    b0.tag+b1.tag+b2.tag s0.tag+b0.tag+b1.tag+b2.tag s0.tag+s1.tag+b0.tag+b1.tag s0.tag+s1.tag+s2.tag+b0.tag
    s0.tag+s1.tag+s2.tag+s3.tag s0.tag+b0.tag+b1.tag+b2.tag+b3.tag
    s0.tag+s1.tag+s0.ahead s0.fine+b0.tag+b0.ahead s1.form+s0.tag+s0.ahead

    distance+s0.tag+s1.tag distance+s0.form distance+s1.form distance+s0.fine+s1.fine
    between+s0.tag+s1.tag between+s0.fine+s1.fine+b0.tag gap+s0.tag+b0.tag gap+s0.tag+b0.form
    s0.tag+s1.tag+s0prev.tag+s1next.tag s0.tag+s1.tag+s0next.tag+s1prev.tag
    s0.tag+s1.tag+s0prev.tag+s1prev.tag s0.tag+s1.tag+s0next.tag+s1next.tag
    s0.tag+s1.tag+s0first.form s0.tag+s1.tag+s1last.form s0.tag+s1.tag+s1first.form s0.tag+s1.tag+s0last.form
    s0.tag+s1.tag+s0first.tag+s1last.tag s0.tag+s1.tag+s0first.tag+s1first.tag s0.tag+s0last.tag+b0.tag

    s0.tag+s0l.valency+s0r.valency s1.tag+s1l.valency+s1r.valency
    s0.form+s0l.valency s0.form+s0r.valency s1.form+s1l.valency s1.form+s1r.valency
    s0.fine+s0l.labels s0.fine+s0r.labels s1.fine+s1l.labels s1.fine+s1r.labels
    s0.lemma+s0l.labels s0.lemma+s0r.labels s1.lemma+s1l.labels s1.lemma+s1r.labels
    s0.tag+s1.tag+s0l.labels s0.tag+s1.tag+s1l.labels s0.tag+s1.tag+s1r.labels s0.tag+b0.tag+s0l.labels
    s0.tag+s0l.label+s0l.label2 s0.tag+s0r.label+s0r.label2 s1.tag+s1l.label+s1l.label2
    s1.tag+s1r.label+s1r.label2 s0.tag+s1.tag+s0l.label+s1l.label s0.tag+s1.tag+s0l.label+s1r.label
    s0.fine+s1.fine+s0l.label s0.fine+s1.fine+s0r.label s0.fine+s1.fine+s1l.label s0.fine+s1.fine+s1r.label
    s0.tag+s1.tag+s0l.fine s0.tag+s1.tag+s0r.fine s0.tag+s1.tag+s1l.fine s0.tag+s1.tag+s1r.fine
    s0.tag+s1.tag+s0l.form s0.tag+s1.tag+s0r.form s0.tag+s1.tag+s1l.form s0.tag+s1.tag+s1r.form
    s1.lemma+s0l.form s1.lemma+s0r.form s0.lemma+s1l.form s0.lemma+s1r.form s0.lemma+s0l.form
    s1.lemma+s1r.form s0l.form+s1l.form+s1.tag s0.tag+s0l.form+b0.tag s0.tag+s0r.form+b0.tag
    s0.tag+s0l.tag+s0l2.tag+s1.tag s1.tag+s1r.tag+s1r2.tag+s0.tag s0.tag+s0l2.form+s1.tag
    s2.lemma+s0l.form s2.lemma+s1.form s0.tag+s1.tag+s2.tag+s2r.label s0.tag+s1.tag+s2.tag+s2l.label
    s0.tag+s1.tag+s2.tag+s0l.label s0.tag+s1.tag+b0.tag+s0l.label s0.tag+s1.tag+b0.tag+s1l.label
    """,
)

LABEL_TEMPLATES = ATOMS.compile(
    "label",
    """
    s0.fine s1.fine s0.tag+s1.tag s0.fine+s1.fine s0.form+s0.tag s1.form+s1.tag s0.feats s1.feats
    s0.lemma+s1.tag s1.lemma+s0.tag s0.lemma+s1.fine s1.lemma+s0.fine s0.lemma+s1.lemma
    s0.suffix+s0.tag s1.suffix+s1.tag s0.each+s0.tag s1.each+s1.tag shared+s0.tag+s1.tag
    distance+s0.tag+s1.tag between+s0.tag+s1.tag s0.shape+s1.shape s0.tag+s1.tag+b0.tag s0.tag+s1.tag+s2.tag
    s0.tag+b0.form s1.tag+s2.form s1.tag+s1prev.tag+s1next.tag s0.tag+s0prev.tag+s0next.tag
    s0.tag+s0l.labels s1.tag+s1l.labels s0.tag+s0r.labels s1.tag+s1r.labels
    s0.tag+s0l.form s1.tag+s1l.form s0.tag+s0r.form s1.tag+s1r.form s0.tag+s0l2.form
    s0.tag+s1.tag+s0l.label s0.tag+s1.tag+s1l.label s0.tag+s1.tag+s0r.label s0.tag+s1.tag+s1r.label
    """,
)


@kernel
def describe(atoms: Ints, words: Ints, states: Records, cells: Records, state: int) -> None:
    """Fill the atoms in the order of `ATOMS`."""
    stack, buffer = states[state, STACK], states[state, BUFFER]
    s0, s1 = wide(cells[stack, WORD]), wide(cells[cells[stack, NEXT], WORD])
    b0 = wide(cells[buffer, WORD])
    for depth in range(4):
        word = wide(cells[stack, WORD])
        load_word(atoms, depth, words, word)
        load_word(atoms, 4 + depth, words, wide(cells[buffer, WORD]))
        for index, side in enumerate((ON_LEFT, ON_RIGHT)):
            if depth < 2:
                slot = 8 + 8 * depth
                for offset, field in enumerate((CHILD, SECOND, EDGE)):
                    load_word(atoms, slot + 3 * index + offset, words, wide(cells[stack, side + field]))
                load_word(atoms, slot + 6 + index, words, word + 2 * index - 1 if word else 0)
            if depth < 3:
                for offset, field in enumerate((CHILD_LABEL, SECOND_LABEL, VALENCY, LABEL_SET)):
                    atoms[_NUMBERS + 8 * depth + 4 * index + offset] = cells[stack, side + field]
        stack, buffer = cells[stack, NEXT], cells[buffer, NEXT]
    load_pair(atoms, _PAIR, words, s1, s0)
    atoms[_PAIR + 3] = distance_class(b0 - s0) if b0 else 0
    atoms[_PAIR + 4] = (s1 > s0) + 2 * (0 < b0 < s0) + 4 * (0 < b0 < s1)
    atoms[_PAIR + 5] = states[state, MOVE] + 4 * states[states[state, PREVIOUS], MOVE]
