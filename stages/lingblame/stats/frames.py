"""Frames whose columns are declared by a dataclass, so that they have them even without a row."""

from collections.abc import Iterable
from dataclasses import fields
from typing import Any

import pandas as pd


def frame_of(kind: type[Any], rows: Iterable[Any]) -> pd.DataFrame:
    return pd.DataFrame([vars(row) for row in rows], columns=[field.name for field in fields(kind)])
