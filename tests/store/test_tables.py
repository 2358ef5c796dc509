import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pandas as pd
import pytest

from lingblame import Results
from lingblame.store import parquet
from lingblame.store.build import Builder, new_database
from lingblame.store.corpus_tables import read_corpus
from lingblame.store.parquet import read_table, write_tables
from lingblame.support.workers import fan_out
from support.evaluated import tabulated
from support.samples import conllu_text

ROWS = pd.DataFrame({"word": range(20_000)})


def test_threads_read_and_write_at_the_same_time(tmp_path):
    def there_and_back(number):
        write_tables(tmp_path / str(number), {"words": ROWS + number})
        return read_table(tmp_path / str(number), "words").word.min()

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(there_and_back, range(40))) == list(range(40))


def test_a_stage_writes_results_while_its_next_jobs_are_read(tmp_path, monkeypatch):
    monkeypatch.setenv("LINGBLAME_WORKERS", "2")
    write_tables(tmp_path, {"words": ROWS})
    jobs = ((read_table(tmp_path, "words").word.tolist()[number:],) for number in range(40))
    for number, first in enumerate(fan_out(min, jobs, 40, "Searching")):
        write_tables(tmp_path / "results", {"words": ROWS})
        assert first == number


def test_a_worker_is_kept_when_a_large_job_follows_a_small_one(monkeypatch):
    def hold(megabytes):
        sys.held = b"x" * (megabytes * 10**6)
        # loky looks at a worker's memory at most once a second.
        time.sleep(1.1)
        return os.getpid()

    monkeypatch.setenv("LINGBLAME_WORKERS", "2")
    sizes = [0, 0, 350, 350, 0, 0]
    assert len(set(fan_out(hold, zip(sizes), len(sizes), "Holding"))) <= 2


def test_a_table_with_a_misspelt_name_is_not_dropped_in_silence(tmp_path):
    write_tables(tmp_path, {"failurse": [{"corpus": "c", "system": "s", "reason": "r"}]})
    with pytest.raises(ValueError, match="a table 'failurse'"):
        Builder().load([tmp_path])
    with pytest.raises(ValueError, match="a table 'failurse'"):
        Builder().add({"failurse": []})


def test_corpora_may_use_one_name_for_columns_of_different_types(tmp_path):
    gold = conllu_text("a/X/0/root", "b/X/0/root")
    tables = {
        "one": "sentence,Mine,only\n1,true,7\n2,false,8",
        "two": "sentence,mine\n1,x",
        "three": "sentence,MINE\n2,3",
    }
    corpora = {name: tabulated(gold, {"s": gold}, columns=table) for name, table in tables.items()}
    for name, corpus in corpora.items():
        write_tables(tmp_path / name, corpus.tables, corpus=name)
    builder = Builder()
    builder.load(tmp_path / name for name in corpora)
    results = Results(builder.finish())
    for name, corpus in corpora.items():
        restored = read_corpus(partial(results.read_columns, name)).outputs["s"].columns
        for key, column in corpus.corpus.outputs["s"].columns.items():
            assert pd.Series(restored[key].values).equals(pd.Series(column.values)), (name, key)
    assert results.examples('mine AND "only" > 7', corpus="one").empty


def test_a_database_is_the_same_whether_or_not_the_cache_helps(tmp_path, monkeypatch):
    gold = conllu_text("a/X/0/root", "b/X/0/root")
    tables = tabulated(gold, {"s": gold}, columns="sentence,mine\n1,x").tables
    (tmp_path / "a file").touch()
    for run, cache in enumerate(("cache", "cache", "a file")):
        monkeypatch.setenv("LINGBLAME_CACHE", str(tmp_path / cache))
        with new_database(tmp_path / str(run) / "results.duckdb") as builder:
            builder.add(tables, corpus="c")
    assert len({path.read_bytes() for path in tmp_path.glob("*/results.duckdb")}) == 1
    columns = Results(tmp_path / "1").sql("FROM duckdb_columns() WHERE table_name = 'words'")
    comments = columns.set_index("column_name")["comment"]
    assert comments[["form", "is_error", "features"]].notna().all()
    assert "mine" in comments


@pytest.mark.parametrize("rows", [2, 3, 7])
def test_a_table_is_read_with_equal_texts_shared(tmp_path, monkeypatch, rows):
    monkeypatch.setattr(parquet, "_CELLS_AT_ONCE", 5)
    texts = ["noun", "noun", "verb", "verb", None, "", "noun"][:rows]
    parquet.write_tables(tmp_path, {"long": pd.DataFrame({"number": range(rows), "text": texts})})
    found = parquet.read_columns(tmp_path, "long")
    assert (found["number"].tolist(), found["text"].tolist()) == (list(range(rows)), texts)
    assert found["text"][0] is found["text"][1]


def test_a_database_with_much_text_has_the_same_bytes_each_time(tmp_path):
    forms = np.random.default_rng(0).zipf(1.2, 20_000)
    rows = pd.DataFrame({"word_type": 0, "feature": [f"U:Feature={form}x{form % 97}" for form in forms]})
    files = [tmp_path / str(run) / "results.duckdb" for run in range(4)]
    for file in files:
        with new_database(file) as builder:
            builder.add({"features": rows}, corpus="c")
    assert len({file.read_bytes() for file in files}) == 1
    assert "FSST" not in set(
        Results(files[0]).sql("FROM pragma_storage_info('internal.features')").compression
    )
