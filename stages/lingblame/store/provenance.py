"""The settings and the software behind a database."""

import json
import sysconfig
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache
from importlib import metadata
from typing import Any

from lingblame.support.files import hash_bytes
from lingblame.support.tables import Tables

Rows = Sequence[Mapping[str, Any]]

# Those that can move a figure.
_PACKAGES = (
    *("lingblame", "duckdb", "edlib", "numba", "numpy", "pandas", "sacrebleu", "scikit-learn", "scipy"),
    *("spacy", "tokenizers", "torch", "ufal.udpipe"),
)


def provenance_tables(parameters: Mapping[str, Any], unused: Collection[str] = ()) -> Tables:
    """`parameters` are nested as in params.yaml. Installing an `unused` package must not change a study."""
    versions = {name: each for name, each in _versions().items() if name not in unused}
    return {
        "parameters": [{"key": key, "value": value} for key, value in _flatten(parameters, ())],
        "versions": [{"package": name, "version": each} for name, each in versions.items()],
    }


def stamp(sources: Rows, parameters: Rows, versions: Rows) -> str:
    """Tells a run by lingblame's version, each input's bytes and owner, and the parameters; not by paths."""
    (release,) = (row["version"] for row in versions if row["package"] == "lingblame")
    inputs = [[row[key] for key in ("corpus", "role", "system", "sha256")] for row in sources]
    settings = {row["key"]: row["value"] for row in parameters}
    return (
        f"lingblame {release}, run {hash_bytes(json.dumps([inputs, settings], sort_keys=True).encode())[:12]}"
    )


@cache
def _versions() -> dict[str, str]:
    installed = {name: each.version for name in _PACKAGES for each in metadata.distributions(name=name)}
    return {"python": sysconfig.get_python_version(), **installed}


def _flatten(value: Any, keys: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _flatten(item, (*keys, str(key)))
    else:
        yield ".".join(keys), value if isinstance(value, str) else json.dumps(value)
