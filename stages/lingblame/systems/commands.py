"""A user's command, given as a template such as `python my_parser.py {input} {output}`. No shell runs it."""

import re
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from string import Formatter
from typing import TypeVar

from lingblame.core.corpus import Corpus
from lingblame.formats.inputs import Input
from lingblame.formats.text import Text, read_text, write_text
from lingblame.support.errors import LingblameError
from lingblame.systems.answers import plain_conllu
from lingblame.systems.layers import TEXT, WORDS

T = TypeVar("T")

_LOG_LINES = 15
_LOG_CHARACTERS = 2000
# A network path's two backslashes; an escaped backslash, space or quote; any other backslash.
_BACKSLASH = re.compile(r"""(?<![^\s"'=])\\\\(?=\w)|(\\[\\\s"'])|\\""")


@dataclass(frozen=True)
class Command:
    """It reads {input}, which is CoNLL-U with words alone, or {text}, in which blank lines part passages."""

    template: str
    training: Mapping[str, Corpus] = field(default_factory=dict)
    """By placeholder, for a study's parser, which learns from them in the same call."""
    seed: int | None = None
    # Each batch starts the program anew, and with it the loading of its model.
    batch_words = 50_000
    # Its arguments do not tell what it reads: imports, installed packages, weights, the environment.
    signature = ""

    def __post_init__(self) -> None:
        try:
            checked_template(
                self.template, ("input", "text", "output", *self.training, *["seed"] * bool(self.training))
            )
        except ValueError as fault:
            raise LingblameError(f"the command `{self.template}`: {fault}") from None

    @property
    def accepts(self) -> frozenset[str]:
        return frozenset({TEXT if "text" in _placeholders(self.template) else WORDS})

    def load(self) -> None:
        if not shutil.which(program := split_command(self.template)[0]):
            raise LingblameError(f"the command {program!r} cannot be run: there is no such program")

    def predict(self, batch: Corpus, layer: str) -> Input:
        return self.run(batch, layer, partial(Input, "system", None, "its output", ""))

    def run(self, batch: Corpus, layer: str, read: Callable[[Text], T]) -> T:
        files = {"text": "\n\n".join(batch.form) + "\n"} if layer == TEXT else {"input": plain_conllu(batch)}
        files |= {name: plain_conllu(part) for name, part in self.training.items()}
        return run_template(self.template, files, read, seed=self.seed)


def _placeholders(template: str) -> set[str | None]:
    return {name for part in split_command(template) for _, name, _, _ in Formatter().parse(part)}


def split_command(template: str) -> list[str]:
    """Split as a POSIX shell does, but keep the backslashes of Windows paths."""
    hidden = _BACKSLASH.sub(lambda match: match[1] or "\0" * len(match[0]), template)
    return [argument.replace("\0", "\\") for argument in shlex.split(hidden)]


def checked_template(template: str, placeholders: Sequence[str] = ("input", "output")) -> str:
    """A validator for settings, and so it raises ValueError."""
    fields = [each for part in split_command(template) for each in Formatter().parse(part)]
    for _, name, layout, conversion in fields:
        if name is not None and (name not in placeholders or layout or conversion):
            known = " ".join(f"{{{placeholder}}}" for placeholder in placeholders)
            written = name + (f"!{conversion}" if conversion else "") + (f":{layout}" if layout else "")
            raise ValueError(f"{{{written}}} is none of the placeholders {known}; double a literal brace")
    read = [f"{{{name}}}" for name in ("input", "text") if name in placeholders]
    if len((used := _placeholders(template)) & {"input", "text"}) != 1 or "output" not in used:
        raise ValueError(f"the command must read {' or '.join(read)} and write {{output}}")
    return template


def possible_files(*templates: str | None) -> list[str]:
    """The arguments that may name a script, a model or a configuration."""
    return [argument.rpartition("=")[2] for each in templates for argument in split_command(each or "")]


def run_template(template: str, files: Mapping[str, str], read: Callable[[Text], T], **values: object) -> T:
    """Run the command on `files`, given as text by placeholder, and `read` what it wrote."""
    with tempfile.TemporaryDirectory(prefix="lingblame-") as folder:
        paths = {
            name: Path(folder, name + (".txt" if name == "text" else ".conllu"))
            for name in (*files, "output")
        }
        for name, content in files.items():
            write_text(paths[name], content)
        # Splitting first keeps a path with spaces in one argument.
        log = _run(template, [part.format(**values, **paths) for part in split_command(template)])
        if not paths["output"].is_file():
            raise with_log(f"the command `{template}` wrote no file at {{output}}", log)
        try:
            return read(read_text(paths["output"], f"the output of `{template}`"))
        except LingblameError as fault:
            raise with_log(str(fault), log) from None


def with_log(cause: str, log: str) -> LingblameError:
    """An error that ends with what an outside program last wrote to standard error."""
    end = "\n".join(log.strip().splitlines()[-_LOG_LINES:])[-_LOG_CHARACTERS:]
    return LingblameError(f"{cause}; its standard error " + (f"ends:\n{end}" if end else "is empty"))


def describe_exit(status: int) -> str:
    return f"was ended by signal {-status}" if status < 0 else f"exited with status {status}"


def _run(template: str, arguments: list[str]) -> str:
    """Return the command's standard error."""
    try:
        process = subprocess.Popen(
            arguments, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
        )
    except OSError as fault:
        raise LingblameError(f"the command {arguments[0]!r} cannot be run: {fault.strerror}") from None
    with process:
        try:
            log = process.communicate()[1].decode(errors="replace")
        except BaseException:
            _kill_with_children(process.pid)
            raise
    if process.returncode:
        raise with_log(f"the command `{template}` {describe_exit(process.returncode)}", log)
    return log


def _kill_with_children(pid: int) -> None:
    """A script's model would else keep its memory, once for each try in the search for a hang."""
    import psutil

    with suppress(psutil.Error):
        for each in (parent := psutil.Process(pid), *parent.children(recursive=True)):
            with suppress(psutil.Error):
                each.kill()
