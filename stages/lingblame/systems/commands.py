"""A user's command, given as a template such as `python my_parser.py {input} {output}`. No shell runs it."""

import re
import shlex
import subprocess
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from string import Formatter
from typing import TypeVar

from lingblame.formats.text import Text, read_text, write_text
from lingblame.support.errors import LingblameError

T = TypeVar("T")

_LOG_LINES = 15
_LOG_CHARACTERS = 2000
# A network path's two backslashes; an escaped backslash, space or quote; any other backslash.
_BACKSLASH = re.compile(r"""(?<![^\s"'=])\\\\(?=\w)|(\\[\\\s"'])|\\""")


def split_command(template: str) -> list[str]:
    """Split as a POSIX shell does, but keep the backslashes of Windows paths."""
    hidden = _BACKSLASH.sub(lambda match: match[1] or "\0" * len(match[0]), template)
    return [argument.replace("\0", "\\") for argument in shlex.split(hidden)]


def checked_template(template: str, placeholders: Sequence[str] = ("input", "output")) -> str:
    """A validator for settings, and so it raises ValueError."""
    fields = [field for part in split_command(template) for field in Formatter().parse(part)]
    for _, name, layout, conversion in fields:
        if name is not None and (name not in placeholders or layout or conversion):
            known = " ".join(f"{{{placeholder}}}" for placeholder in placeholders)
            written = name + (f"!{conversion}" if conversion else "") + (f":{layout}" if layout else "")
            raise ValueError(f"{{{written}}} is none of the placeholders {known}; double a literal brace")
    if not {"input", "output"} <= {name for _, name, _, _ in fields}:
        raise ValueError("the command must read {input} and write {output}")
    return template


def possible_files(*templates: str | None) -> list[str]:
    """The arguments that may name a script, a model or a configuration."""
    return [argument.rpartition("=")[2] for each in templates for argument in split_command(each or "")]


def run_template(template: str, files: Mapping[str, str], read: Callable[[Text], T], **values: object) -> T:
    """Run the command on CoNLL-U `files`, given as text by placeholder, and `read` what it wrote."""
    with tempfile.TemporaryDirectory(prefix="lingblame-") as folder:
        paths = {name: Path(folder, f"{name}.conllu") for name in (*files, "output")}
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
        result = subprocess.run(
            arguments, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
        )
    except OSError as fault:
        raise LingblameError(f"the command {arguments[0]!r} cannot be run: {fault.strerror}") from None
    log = result.stderr.decode(errors="replace")
    if result.returncode:
        raise with_log(f"the command `{template}` {describe_exit(result.returncode)}", log)
    return log
