"""Which words of a corpus a DuckDB expression over the view `words` selects."""

from collections.abc import Callable
from functools import cache

import numpy as np

from lingblame.analysis.diagnosis import Select
from lingblame.analysis.evaluated import EvaluatedCorpus
from lingblame.arrays import Bools
from lingblame.store.build import Builder
from lingblame.tables import split_by


def selector(corpus: EvaluatedCorpus, fill: Callable[[Builder], None]) -> Select:
    """`fill` adds the tables that `encode` made of the corpus. It is called only if words are selected."""

    @cache
    def database() -> Builder:
        builder = Builder()
        fill(builder)
        builder.finish().execute("SET enable_external_access = false; SET lock_configuration = true")
        return builder

    def select(where: str) -> dict[str, Bools]:
        rows = database().query(f"SELECT system, sentence, position FROM words WHERE ({where})")
        marks = {name: np.zeros(len(corpus.words), dtype=np.bool_) for name in corpus.outputs}
        for name, own in split_by(rows, "system").items():
            marks[name][corpus.words.starts[own["sentence"] - 1] + own["position"] - 1] = True
        return marks

    return select
