"""What the analyses that span corpora can see."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from lingblame.analysis.settings import DiagnosisSettings


@dataclass(frozen=True)
class StudyView:
    query: Callable[..., pd.DataFrame]
    """Runs SQL, with any parameters, on all tables and views but those with a row for each word."""
    settings: DiagnosisSettings
    seed: int
