"""Changes to a table that leave its meaning alone, for the property that none of them changes a score."""

import random
import unicodedata
from functools import partial

import pandas as pd

from lingblame.support.errors import LingblameError

# Names that some task gives a role, and some that none does.
_NAMES = [
    *("id", "file", "clip", "sentence", "text", "transcript", "translation", "source", "document"),
    *("reference", "gold", "target", "prediction", "output", "label", "tag", "form", "notes", "x"),
]


def shuffled(table, dice, unit=None):
    """The rows that share a value of the column `unit`, such as a sentence's words, stay together."""
    groups = [rows for _, rows in table.groupby(table[unit] if unit else table.index, sort=False)]
    return pd.concat(dice.sample(groups, len(groups)), ignore_index=True)


def renamed(table, dice):
    free = [name for name in _NAMES if name not in map(str.lower, table.columns)]
    return table.rename(columns={dice.choice(table.columns): dice.choice(free)})


def with_another_column(table, dice):
    name = dice.choice([name for name in _NAMES if name not in map(str.lower, table.columns)])
    kinds = [range(len(table)), [f"remark {dice.randrange(3)}" for _ in table.index]]
    # Under these names, numbers or remarks would change what the table says.
    is_claim = name in ("reference", "gold", "target", "prediction", "output", "document")
    table = table.copy()
    table.insert(dice.randint(0, table.shape[1]), f"{name}_count" if is_claim else name, dice.choice(kinds))
    return table


def with_another_case(table, dice):
    return table.rename(columns=dice.choice([str.upper, str.title]))


def decomposed(table, dice):
    return table.map(lambda cell: unicodedata.normalize("NFD", cell) if isinstance(cell, str) else cell)


def saved(table, dice, name):
    """As a frame, or as a pair of a file's name and its text."""
    ways = [
        lambda: table,
        lambda: (f"{name}.csv", table.to_csv(index=False)),
        lambda: (f"{name}.csv", table.to_csv(sep=";", index=False, lineterminator="\r\n")),
        lambda: (f"{name}.tsv", table.to_csv(sep="\t")),
        lambda: (f"{name}.jsonl", table.to_json(orient="records", lines=True)),
    ]
    return dice.choice(ways)()


def assert_invariant(score, tables, *, unit=None, rounds=100):
    """For changed copies of the tables, `score(*tables)` gives the clean result or a refusal."""
    changes = [partial(shuffled, unit=unit), decomposed, with_another_case]
    clean, scored = score(*tables), 0
    for seed in range(rounds):
        dice, copies = random.Random(seed), list(tables)
        for change in [*changes, dice.choice([renamed, with_another_column])]:
            if dice.random() < 0.7:
                side = dice.randrange(len(copies))
                copies[side] = change(copies[side], dice)
        try:
            found = score(*(saved(each, dice, f"table{side}") for side, each in enumerate(copies)))
        except LingblameError:
            continue
        assert found == clean, f"seed {seed}: {found} for {clean}, with {[list(each) for each in copies]}"
        scored += 1
    assert scored > rounds / 4, f"only {scored} of {rounds} changed copies are scored"
