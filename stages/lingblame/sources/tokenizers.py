"""Find the `tokenizer.json` that a user names: a file, a model's folder, or a name on Hugging Face."""

import re
from dataclasses import replace
from os import PathLike
from pathlib import Path

from lingblame.formats.given import file_input
from lingblame.formats.inputs import Input
from lingblame.support.errors import LingblameError

_FILE = "tokenizer.json"
_HUB_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?(?<!\.json)")


def tokenizer_input(choice: str | PathLike[str]) -> Input:
    """Its content is a file on this machine."""
    path = Path(choice).expanduser()
    if path.exists() or not isinstance(choice, str) or not _HUB_NAME.fullmatch(choice):
        return file_input(path / _FILE if path.is_dir() else choice, "tokenizer")
    try:
        from huggingface_hub import hf_hub_download
    except ImportError:
        raise LingblameError(
            "a tokenizer needs the subwords extra: pip install 'lingblame[subwords]'"
        ) from None
    try:
        found = hf_hub_download(choice, _FILE)
    # The library's faults and those of its HTTP client share no narrower class.
    except Exception as fault:
        cause = str(fault).strip().splitlines()[0]
        raise LingblameError(
            f"{choice}: is no file, and Hugging Face gives no {_FILE} for it: {cause}"
        ) from None
    return replace(file_input(found, "tokenizer"), name=f"Hugging Face: {choice}")
