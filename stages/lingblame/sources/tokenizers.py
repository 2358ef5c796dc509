"""Find the tokenizer that a user names: a file, a model's folder, or a name on Hugging Face."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path

from lingblame.features.subwords import require_tokenizers
from lingblame.formats.given import file_input
from lingblame.formats.inputs import Input
from lingblame.formats.text import read_bytes
from lingblame.support.errors import LingblameError
from lingblame.support.files import atomic_write, cache_folder, hash_bytes

_FILE, _VOCABULARY, _SETTINGS = "tokenizer.json", "vocab.txt", "tokenizer_config.json"
_HUB_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?(?<!\.json)(?<!\.txt)")
_WORDPIECE_CLASS = re.compile(r"(Bert|ConvBert|DistilBert|Electra|MobileBert|SqueezeBert)Tokenizer(Fast)?")
_CAPITALISED = re.compile(r"^[A-Z][a-z]", re.MULTILINE)
_CONVERT = "transformers writes one with AutoTokenizer.from_pretrained(NAME).save_pretrained(FOLDER)"

_Find = Callable[[str], Input]
"""Gives one of a model's files."""


def tokenizer_input(choice: str | PathLike[str]) -> Input:
    """Its content is a `tokenizer.json` on this machine."""
    path = Path(choice).expanduser()
    if path.is_dir():
        return _of_model(lambda name: file_input(path / name, "tokenizer"))
    if path.name == _VOCABULARY:
        return _wordpiece(file_input(choice, "tokenizer"), lambda name: file_input(path.with_name(name), ""))
    if path.exists() or not isinstance(choice, str) or not _HUB_NAME.fullmatch(choice):
        return file_input(choice, "tokenizer")
    return _of_model(partial(_download, choice))


def _of_model(find: _Find) -> Input:
    try:
        return find(_FILE)
    except LingblameError as fault:
        try:
            vocabulary = find(_VOCABULARY)
        except LingblameError:
            raise fault from None
    return _wordpiece(vocabulary, find)


def _download(model: str, name: str) -> Input:
    require_tokenizers()
    from huggingface_hub import hf_hub_download

    try:
        found = hf_hub_download(model, name)
    # The library's faults and those of its HTTP client share no narrower class.
    except Exception as fault:
        # For a file that is not in its cache it blames the connection, whatever the server answered.
        cause = fault.__cause__ or fault if isinstance(fault, FileNotFoundError) else fault
        raise LingblameError(
            f"{model}: is no file, and Hugging Face gives no {name} for it: {' '.join(str(cause).split())}"
        ) from None
    return replace(file_input(found, "tokenizer"), name=f"Hugging Face: {model}")


def _wordpiece(vocabulary: Input, find: _Find) -> Input:
    """Older BERT models have only their vocabulary, and perhaps settings. The conversion is cached."""
    library, settings = require_tokenizers(), {}
    with suppress(LingblameError, TypeError, ValueError):
        settings = dict(json.loads(find(_SETTINGS).path.read_bytes()))
    text = read_bytes(vocabulary.path, vocabulary.name).decode(errors="replace")
    pieces = {piece.rstrip("\r"): number for number, piece in enumerate(text.rstrip("\n").split("\n"))}
    is_wordpiece = _WORDPIECE_CLASS.fullmatch(str(settings.get("tokenizer_class") or "BertTokenizer"))
    if not (is_wordpiece and {"[UNK]", "[CLS]", "[SEP]"} <= pieces.keys()):
        raise LingblameError(f"{vocabulary.name}: is not BERT's WordPiece, so it needs a {_FILE}; {_CONVERT}")
    description = library.BertWordPieceTokenizer(
        pieces,
        lowercase=settings.get("do_lower_case", not _CAPITALISED.search(text)),
        strip_accents=settings.get("strip_accents"),
        handle_chinese_chars=settings.get("tokenize_chinese_chars", True),
    ).to_str()
    return described(description, vocabulary.name)


def described(description: str, name: str) -> Input:
    """From the text of a `tokenizer.json`."""
    path = cache_folder() / "tokenizers" / f"{hash_bytes(description.encode())}.json"
    with atomic_write(path) as draft:
        draft.write_text(description, encoding="utf-8")
    return replace(file_input(path, "tokenizer"), name=name)
