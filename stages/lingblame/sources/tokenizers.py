"""Find the `tokenizer.json` that a user names."""

from os import PathLike

from lingblame.formats.given import file_input
from lingblame.formats.inputs import Input


def tokenizer_input(choice: str | PathLike[str]) -> Input:
    """Its content is a file on this machine."""
    return file_input(choice, "tokenizer")
