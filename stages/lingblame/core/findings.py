"""Findings: what an analysis concludes, as rows that the report, the terminal, SQL and notebooks share."""

from collections.abc import Iterable
from dataclasses import dataclass

from lingblame.support.tables import Tables


@dataclass(frozen=True)
class Finding:
    kind: str
    """Such as `budget`, `gap`, `slice`, `hypothesis`, `comparison`, `encoding`, `study` or `warning`."""
    text: str
    """Plain sentences that stand alone, without markup."""
    system: str | None = None
    """None for a finding on the whole corpus or study."""
    other: str | None = None
    """The system that it is set against."""
    estimate: float | None = None
    low: float | None = None
    high: float | None = None
    p_value: float | None = None
    where: str | None = None
    """The condition on the view `words` that selects the words it speaks of."""
    cost: float | None = None
    """The points that it accounts for, by which findings are ranked."""
    topic: str | None = None
    """What it is about within its kind, such as a cause or a slice, as the kind's own view spells it."""
    task: str | None = None
    """For a finding that spans corpora."""


def findings_table(findings: Iterable[Finding]) -> Tables:
    """Findings without a cost keep the order that they have here."""
    return {"findings": [{"ordinal": place, **vars(each)} for place, each in enumerate(findings, 1)]}
