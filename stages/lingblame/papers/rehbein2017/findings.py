"""What the comparison of one parser's encodings concludes, in plain words."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice
from math import isnan
from typing import Any

import pandas as pd

from lingblame.analysis.slices.findings import difference_findings
from lingblame.analysis.slices.space import SliceSpace
from lingblame.core.corpus import ORIGINAL
from lingblame.core.findings import Finding
from lingblame.papers.rehbein2017.comparisons import METRICS, OWN_GOLD, SHARED_ARCS, TREE_CAUSES, WAY_BACK
from lingblame.papers.rehbein2017.recommendation import GAIN
from lingblame.stats.resampling import ALPHA
from lingblame.support.wording import counted, interval, listed

Row = dict[str, Any]
KIND = "encoding"
"""Of the findings."""


def signed(points: float) -> str:
    return f"{points:+z.2f}"


@dataclass(frozen=True)
class Effects:
    """The rows of one parser in the tables of encodings."""

    parser: str
    encodings: Mapping[str, str]
    """The parser's name as a system, in each encoding."""
    tests: list[Row]
    causes: list[Row]
    choices: list[Row]
    slices: Mapping[str, pd.DataFrame]
    """By encoding."""
    space: SliceSpace
    with_subtypes: Collection[str]
    """The encodings in which the subtypes of relations count."""

    def advice(self) -> Iterator[Finding]:
        """Where some encoding has a way back, one that has none is named only if it gains."""
        for place, choice in enumerate(self.choices):
            if choice["comparison"] == WAY_BACK:
                text = self._way_back_advice(choice)
            elif choice["verdict"] == GAIN or not place:
                text = self._shared_advice(choice)
            else:
                continue
            figures = {"estimate": choice["test_gain"], "low": choice["low"], "high": choice["high"]}
            yield Finding(KIND, text, topic="recommendation", **figures)
        if not self.choices:
            text = (
                f"Train {self.parser} on {ORIGINAL}: no other encoding can be compared with it, "
                "since none has a way back or shares an arc with it."
            )
            yield Finding(KIND, text, topic="recommendation")

    def evidence(self) -> Iterator[Finding]:
        for encoding in self._featured():
            own = self._test(encoding, OWN_GOLD)
            if own and own["difference"]:
                yield self._comparison(encoding, own)
                yield from self._why(encoding, own)
            yield from self._slice(encoding)

    def _way_back_advice(self, choice: Row) -> str:
        name, gain, others = choice["candidate"], choice["test_gain"], choice["encodings"] - 1
        if choice["verdict"] == GAIN:
            chosen = f" It was chosen on dev among {others + 1} encodings." if others > 1 else ""
            return (
                f"Train {self.parser} on {name}: converted back, it gains {gain:.2f} points of LAS over "
                f"{ORIGINAL} on the test set ({_doubt(choice)}).{chosen}"
            )
        return (
            f"Train {self.parser} on {ORIGINAL}: {_verdict(choice)}. Converted "
            f"back, {name} changes LAS by {signed(gain)} points on the test set ({_doubt(choice)})"
            f"{_on_dev(choice)}."
        )

    def _shared_advice(self, choice: Row) -> str:
        name, gain = choice["candidate"], choice["test_gain"]
        words = _shared_words(self._test(name, SHARED_ARCS) or {})
        if choice["verdict"] == GAIN:
            return (
                f"Train {self.parser} on {name} if trees in that encoding serve you. It gains {gain:.2f} "
                f"points of UAS over {ORIGINAL} on {words} ({_doubt(choice)}). With no way back, this shows "
                "nothing about trees in the original scheme."
            )
        return (
            f"Train {self.parser} on {ORIGINAL}: {_verdict(choice)}. There is no way back from {name}. On "
            f"{words}, it changes UAS by {signed(gain)} points on the test set ({_doubt(choice)})"
            f"{_on_dev(choice)}."
        )

    def _featured(self) -> list[str]:
        """The candidates, and the encoding that most clearly changes the score against its own gold."""
        own = (self._test(encoding, OWN_GOLD) for encoding in self.encodings)
        clear = [row for row in own if row and row["p_adjusted"] <= ALPHA]
        largest = sorted(clear, key=lambda row: -abs(row["difference"]))[:1]
        names = [choice["candidate"] for choice in self.choices] + [row["encoding"] for row in largest]
        return list(dict.fromkeys(names))

    def _comparison(self, encoding: str, own: Row) -> Finding:
        fair = []
        if back := self._test(encoding, WAY_BACK):
            fair.append(f"converted back, LAS changes by {_change(back)}")
        if shared := self._test(encoding, SHARED_ARCS):
            fair.append(f"on {_shared_words(shared)}, UAS changes by {_change(shared)}")
        verdict = "easier" if own["difference"] > 0 else "harder"
        verdict = verdict if own["p_adjusted"] <= ALPHA else "not clearly easier or harder"
        strict = [name for name in (encoding, ORIGINAL) if name in self.with_subtypes]
        labels = f", and only in {strict[0]} do subtypes of relations count" if len(strict) == 1 else ""
        text = (
            f"For {self.parser}, the gold of {encoding} is {verdict} to reproduce than that of {ORIGINAL}. "
            f"LAS is {own['score']:.2f} against {own['orig_score']:.2f}, a change of {_change(own)}{labels}. "
            "Two gold files are two tasks, so this does not show which parser is better"
        )
        text += f": {'; '.join(fair)}." if fair else "."
        return Finding(KIND, text, topic="comparison", **_figures(own))

    def _why(self, encoding: str, own: Row) -> Iterator[Finding]:
        lines = {row["cause"]: row for row in self.causes if row["encoding"] == encoding}
        named = {title: lines[cause] for cause, title in TREE_CAUSES.items() if cause in lines}
        if not named or not any(row["p_adjusted"] <= ALPHA for row in (own, *named.values())):
            return
        rest = own["difference"] - sum(row["points"] for row in named.values())
        parts = [
            f"{signed(row['points'])} {'with' if place else 'go with'} {title} "
            f"({interval(row['low'], row['high'], signed)})"
            for place, (title, row) in enumerate(named.items())
        ]
        text = (
            f"Of the {signed(own['difference'])} points of LAS that {encoding} brings {self.parser} against "
            f"its own gold, {listed(parts)}. The other causes and a general change make up "
            f"{signed(rest)}."
        )
        shifts = {title: row["from_trees"] for title, row in named.items() if not isnan(row["from_trees"])}
        if shifts:
            alone = listed([f"{signed(points)} for {title}" for title, points in shifts.items()])
            text += (
                f" If the parser erred on each kind of arc as it does in {ORIGINAL}, the trees of {encoding} "
                f"alone would bring {alone}."
            )
        yield Finding(KIND, text, topic="causes", **_figures(own))

    def _slice(self, encoding: str) -> Iterator[Finding]:
        """The view `words` judges an output against its own gold, so only orig's errors can be opened."""
        if encoding not in self.slices:
            return
        system, orig = (self.encodings[name] for name in (encoding, ORIGINAL))
        is_restored = self._test(encoding, WAY_BACK) is not None
        basis = "after converting back" if is_restored else "by its heads on the shared arcs"
        for finding in islice(difference_findings(self.space, system, orig, self.slices[encoding]), 1):
            yield replace(
                finding,
                kind=KIND,
                text=f"{finding.text} The encoding {encoding} is judged {basis}.",
                where=finding.where if is_restored and finding.system == orig else None,
                cost=None,
                topic="slice",
            )

    def _test(self, encoding: str, kind: str) -> Row | None:
        key = encoding, kind, METRICS[kind]
        return next(
            (row for row in self.tests if (row["encoding"], row["comparison"], row["metric"]) == key), None
        )


def _verdict(choice: Row) -> str:
    """Why `orig` is recommended."""
    if choice["encodings"] > 2:
        return "no other encoding is confirmed to be better"
    return f"{choice['candidate']} {'does worse' if choice['high'] < 0 else 'is not confirmed to be better'}"


def _doubt(choice: Row) -> str:
    alone = ", so the interval leaves out luck in training" if choice["seeds"] == 1 else ""
    seeds = counted(choice["seeds"], "seed") + alone
    return f"{interval(choice['low'], choice['high'], signed)}; {seeds}"


def _on_dev(choice: Row) -> str:
    others = choice["encodings"] - 1
    rest = f", where none of the {others} encodings does better" if others > 1 else ""
    return f" and by {signed(choice['dev_gain'])} on dev{rest}"


def _shared_words(test: Row) -> str:
    return f"the {test['words_percent']:.0f}% of words that have the same head in both"


def _change(test: Row) -> str:
    return f"{signed(test['difference'])} ({interval(test['low'], test['high'], signed)})"


def _figures(test: Row) -> Row:
    return {
        "estimate": test["difference"],
        "low": test["low"],
        "high": test["high"],
        "p_value": test["p_adjusted"],
    }
