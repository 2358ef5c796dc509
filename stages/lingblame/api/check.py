"""The regression gate on two databases."""

import json
import subprocess
from collections.abc import Collection
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from lingblame.analysis.gate.changes import changes
from lingblame.analysis.gate.pairs import Side, Version, matched, require_same_gold
from lingblame.analysis.gate.verdict import verdict_lines
from lingblame.store.corpus_tables import read_corpus
from lingblame.store.database import Database
from lingblame.store.selection import copying, selector
from lingblame.support.errors import LingblameError


@dataclass(frozen=True)
class Verdict:
    lines: list[str]
    regressions: int
    warnings: int
    """Drops that may be luck in training."""
    notes: list[str]
    """What only the new version has, and so was not compared."""


def check(new: Path, against: str, max_drop: float, *, strict: bool = False) -> Verdict:
    """`against` is a database, its folder, or else a git revision of the repository that holds `new`."""
    if not max_drop >= 0:
        raise LingblameError(f"--max-drop must be 0 or more (found {max_drop})")
    ours = Database(new)
    with TemporaryDirectory() as scratch:
        is_path = Path(against).exists()
        old = Path(against) if is_path else database_at(Path(str(ours.path)), against, Path(scratch))
        return _compare(ours, Database(old), max_drop, strict)


def _compare(new: Database, old: Database, max_drop: float, strict: bool) -> Verdict:
    ours, theirs = (_systems(each) for each in (new, old))
    corpora = matched(ours, theirs)
    systems = {name: matched(ours[name], theirs[other]) for name, other in corpora.items()}
    if not theirs:
        raise LingblameError("the old version has no system to compare with")
    lost, added = _unmatched("corpus", ours, theirs)
    for name, other in corpora.items():
        gone, fresh = _unmatched(f"{name}: system", ours[name], theirs[other])
        lost, added = lost + gone, added + fresh
    lines = [f"REGRESSION  {each} is lost: the new version has no output of it" for each in lost]
    notes = [f"{each} is only in the new version, so it is not checked" for each in added]
    regressions, warnings, compared = len(lost), 0, sum(map(len, systems.values()))
    for name, other in corpora.items():
        versions = _version(new, name), _version(old, other)
        for pair in systems[name].items():
            after, before = (Side(*each) for each in zip(versions, pair, strict=True))
            require_same_gold(after, before)
            found = changes(after, before, max_drop, compared, strict=strict)
            lines += verdict_lines(after, before, found)
            regressions += sum(each.is_regression for each in found)
            warnings += sum(each.may_be_luck for each in found)
    return Verdict(lines, regressions, warnings, notes)


def _systems(database: Database) -> dict[str, list[str]]:
    """For each corpus, the systems that are judged against its original gold."""
    rows = database.sql(
        """SELECT DISTINCT corpus, coalesce(run_of, system) AS system FROM systems
        WHERE encoding = 'orig'
            OR (corpus, system) IN (
                SELECT (corpus, system) FROM internal.sentence_counts WHERE output_variant = 'restored'
            )
        ORDER BY ALL"""
    )
    return {str(corpus): own["system"].tolist() for corpus, own in rows.groupby("corpus")}


def _unmatched(kind: str, new: Collection[str], old: Collection[str]) -> tuple[list[str], list[str]]:
    """What only the old version has, and what only the new one has."""
    pairs = matched(new, old)
    lost = [f"{kind} {name}" for name in old if name not in pairs.values()]
    return lost, [f"{kind} {name}" for name in new if name not in pairs]


def _version(database: Database, name: str) -> Version:
    corpus = read_corpus(partial(database.read_columns, name))
    (options,) = database.read_columns(name, "corpora", ["options"])["options"].tolist()
    named = database.read_columns(name, "hypotheses", ["name", "where"])
    hypotheses = dict(zip(named["name"].tolist(), named["where"].tolist(), strict=True))
    on_all = database.sql(
        "FROM scores WHERE corpus = ? AND metric = ?", [name, f"{corpus.task.headline}_all"]
    )
    rated = dict(zip(on_all["system"], on_all["gold"].tolist(), strict=True))
    return Version(corpus, json.loads(options), hypotheses, selector(corpus, copying(database, name)), rated)


def database_at(database: Path, revision: str, folder: Path) -> Path:
    """Copy it into `folder`: from git, from DVC's cache, or else from DVC's default remote."""
    from dvc.api import DVCFileSystem
    from dvc.exceptions import DvcException

    database = database.parent.resolve() / database.name
    root = _git(database.parent, "--show-toplevel")
    commit = root and _git(database.parent, "--verify", "--end-of-options", f"{revision}^{{commit}}")
    if not root or not commit:
        raise LingblameError(
            f"{revision}: no such database, folder or git revision"
            + ("" if root else f" ({database.parent} lies in no git repository)")
        )
    path, copy = database.relative_to(root).as_posix(), folder / database.name
    try:
        DVCFileSystem(root, rev=commit, subrepos=True).get_file(path, str(copy))
    except (OSError, DvcException):
        raise LingblameError(
            f"{revision}: has no {path}, or neither DVC's cache nor its remote holds that version; "
            "commit dvc.lock after `dvc repro`, and share the results by `dvc push`"
        ) from None
    return copy


def _git(folder: Path, *arguments: str) -> str | None:
    done = subprocess.run(
        ["git", "rev-parse", *arguments], cwd=folder, capture_output=True, text=True, check=False
    )
    return None if done.returncode else done.stdout.rstrip("\n")
