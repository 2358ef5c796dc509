"""How far each output's scores and error rate could move on another sample of text."""

import pandas as pd

from lingblame.analysis.diagnosis import Diagnosis
from lingblame.stats.intervals import score_intervals
from lingblame.tables import Tables, stack
from lingblame.tasks.evaluation import Evaluation
from lingblame.tasks.task import TOKEN_ACCURACY


def analyse(diagnosis: Diagnosis) -> Tables:
    frames = (
        (name, _intervals(diagnosis, each.evaluation)) for name, each in diagnosis.corpus.outputs.items()
    )
    return {"score_intervals": stack(frames, "system")}


def _intervals(diagnosis: Diagnosis, evaluation: Evaluation) -> pd.DataFrame:
    corpus = diagnosis.corpus
    scores = [(corpus.task.metric(name), counts) for name, counts in corpus.counts(evaluation).items()]
    frame = score_intervals(scores, diagnosis.resamples)
    is_accuracy = frame["statistic"] == TOKEN_ACCURACY.name
    frame.loc[is_accuracy, ["value", "high", "low"]] = (
        1 - frame.loc[is_accuracy, ["value", "low", "high"]].to_numpy() / 100
    )
    frame.loc[is_accuracy, "statistic"] = "error_rate"
    return frame
