"""The quick analysis: a study of one corpus, run through the pipeline's own stages in a temporary folder."""

import re
import tempfile
from collections import Counter
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from lingblame.errors import LingblameError
from lingblame.formats.lexicons import lexicon_kind
from lingblame.formats.text import read_bytes
from lingblame.pipeline.outputs import publish, require_free
from lingblame.pipeline.plan import write_plans
from lingblame.pipeline.resolve import resolve
from lingblame.pipeline.stages import run_stage
from lingblame.pipeline.workspace import Workspace
from lingblame.sources.locate import COMPRESSED
from lingblame.store.results import Results, write_log
from lingblame.study.languages import UNKNOWN, language_code
from lingblame.study.params import study_from
from lingblame.tasks.registry import task_module

File = str | PathLike[str]


def analyze(
    gold: File,
    systems: File | Sequence[File] | Mapping[str, File],
    out: File,
    *,
    task: str = "udp",
    language: str | None = None,
    reference: File | Sequence[File] = (),
    lexicon: File | None = None,
    tagger: File | None = None,
    thorough: bool = False,
) -> Results:
    """Analyse system outputs against a gold file; write `results.duckdb` and `index.html` into `out`.

    A system is named after its file, unless `systems` maps names to files. `reference` treebanks give
    frequencies, and lexical features where there is no `lexicon` (UDLexicons or UniMorph). `tagger` is a
    UDPipe model, or a CoNLL-U treebank to train one on, for tasks other than udp. `thorough` adds p-values
    for the corrected gains, and held-out importance.
    """
    folder = Path(out)
    require_free(folder, ["results.duckdb", "index.html"])
    task_module(task)
    named = systems if isinstance(systems, Mapping) else name_systems(_several(systems))
    if not named:
        raise LingblameError("give at least one system")
    if task == "mt" and len(named) > 1:
        raise LingblameError("a tags file judges one text, so the task mt takes one system")
    if task == "udp" and tagger:
        raise LingblameError(
            "the task udp takes its features from the gold file, so a tagger would not be used"
        )
    code = language_code(language) if language else UNKNOWN
    outputs = {name: _source(path) for name, path in named.items()}
    document = {
        "corpora": {
            _corpus_name(gold): {"task": task, "language": code, "gold": _source(gold), "systems": outputs}
        },
        "languages": {
            code: {"reference": [_source(path) for path in _several(reference)], **_lexicon(lexicon)}
        },
        "taggers": {code: _tagger(tagger)} if tagger else {},
        "diagnosis": {"thorough": thorough},
    }
    plans = resolve(study_from(document, "analyze"))
    with tempfile.TemporaryDirectory(prefix="lingblame-") as scratch:
        workspace = Workspace(Path(scratch))
        write_plans(workspace, plans, for_dvc=False)
        for stage in plans:
            run_stage(workspace, *stage)
        pages = (path for path in workspace.reports.rglob("*") if path.is_file())
        files = {path.relative_to(workspace.reports).as_posix(): path for path in pages}
        # The plots' data serve `dvc plots` only.
        files = {name: path for name, path in files.items() if not name.startswith("plots/")}
        write_log(folder / "results.duckdb").unlink(missing_ok=True)
        publish({"results.duckdb": workspace.database, **files}, folder)
    return Results(folder)


def name_systems(paths: Sequence[File], taken: Sequence[str] = ()) -> dict[str, File]:
    """Name each after its file; those that would share a name, after their folder too."""
    stems = Counter([*map(_stem, paths), *taken])
    named: dict[str, File] = {}
    for path in paths:
        name = (
            _stem(path) if stems[_stem(path)] == 1 else f"{Path(path).absolute().parent.name}/{_stem(path)}"
        )
        if name in named or name in taken:
            raise LingblameError(f"two systems would be named {name}; name them, as in NAME={path}")
        named[name] = path
    return named


def _stem(path: File) -> str:
    file = Path(path)
    return (file.with_suffix("") if file.suffix in COMPRESSED else file).stem


def _corpus_name(gold: File) -> str:
    name = re.sub(r"[^A-Za-z0-9_-]+", "_", _stem(gold)).strip("_")
    return name if name[:1].isalpha() else f"gold_{name}".rstrip("_")


def _several(files: File | Sequence[File]) -> Sequence[File]:
    return [files] if isinstance(files, str | PathLike) else files


def _source(path: File) -> dict[str, str]:
    if Path(path).exists() and not Path(path).is_file() and not Path(path).is_dir():
        raise LingblameError(f"{path}: is a pipe or a device; save the text to a file first")
    return {"path": str(path)}


def _lexicon(path: File | None) -> dict[str, Any]:
    return {lexicon_kind(read_bytes(Path(path), str(path)), str(path)): _source(path)} if path else {}


def _tagger(path: File) -> dict[str, Any]:
    """A UDPipe 1 model starts with the length of its kind's name, and that name."""
    return {
        "model"
        if read_bytes(Path(path), str(path)).startswith(b"\x12morphodita_parsito")
        else "train": _source(path)
    }
