import os
import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("seeded")

LONG_FILES = {
    *("test_cluster", "test_dvc", "test_each_task", "test_faults", "test_forest", "test_fuzzing"),
    *("test_installation", "test_manual", "test_study", "test_two_systems", "test_udp_published"),
}


def pytest_make_parametrize_id(val, argname):
    """Keep bytes out of test IDs: packed bytes hold the time, and all workers must collect the same IDs."""
    return argname if isinstance(val, bytes) else None


def pytest_collection_modifyitems(items):
    """Long files start first, so that both workers finish together."""
    items.sort(key=lambda item: item.path.stem not in LONG_FILES)


@pytest.fixture(autouse=True, scope="session")
def _isolated(tmp_path_factory):
    """No test touches the user's download cache, and commands find this environment's programs."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LINGBLAME_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("LINGBLAME_WORKERS", "1")
        patch.delenv("LINGBLAME_SCHEDULER", raising=False)
        patch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
        patch.setenv("DVC_NO_ANALYTICS", "1")
        yield
