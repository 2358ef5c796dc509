"""The user's own parser, run through a command template."""

import shlex
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from lingblame.errors import LingblameError
from lingblame.formats.corpus import Corpus
from lingblame.formats.text import read_text, write_text
from lingblame.parsers.outside import bare_conllu, describe_exit, with_log, with_trees_of
from lingblame.parsers.protocol import Progress
from lingblame.parsers.settings import CommandSettings

_FILES = ("train", "dev", "input", "output")


@dataclass(frozen=True)
class CommandParser:
    """One command both trains and parses, so each call of `parse` trains anew."""

    template: str
    train: Corpus
    dev: Corpus
    seed: int

    def parse(self, corpus: Corpus) -> Corpus:
        with tempfile.TemporaryDirectory(prefix="lingblame-") as folder:
            paths = {name: Path(folder, f"{name}.conllu") for name in _FILES}
            write_text(paths["train"], bare_conllu(self.train, with_trees=True))
            write_text(paths["dev"], bare_conllu(self.dev, with_trees=True))
            write_text(paths["input"], bare_conllu(corpus, with_trees=False))
            # Splitting first keeps a path with spaces in one argument.
            log = self._run([part.format(seed=self.seed, **paths) for part in shlex.split(self.template)])
            if not paths["output"].is_file():
                raise with_log(f"the command `{self.template}` wrote no file at {{output}}", log)
            try:
                return with_trees_of(corpus, read_text(paths["output"], f"the output of `{self.template}`"))
            except LingblameError as fault:
                raise with_log(str(fault), log) from None

    def _run(self, arguments: list[str]) -> str:
        """Return the command's standard error."""
        try:
            result = subprocess.run(
                arguments, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
            )
        except OSError as fault:
            raise LingblameError(f"the command {arguments[0]!r} cannot be run: {fault.strerror}") from None
        log = result.stderr.decode(errors="replace")
        if result.returncode:
            raise with_log(f"the command `{self.template}` {describe_exit(result.returncode)}", log)
        return log


def train(
    settings: CommandSettings, train: Corpus, dev: Corpus, seed: int, progress: Progress | None = None
) -> CommandParser:
    return CommandParser(settings.command, train, dev, seed)
