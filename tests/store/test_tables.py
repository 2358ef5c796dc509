from concurrent.futures import ThreadPoolExecutor

import pandas as pd

from lingblame.workers import fan_out
from lingblame.store.parquet import read_table, write_tables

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
