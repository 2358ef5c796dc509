"""Tell the file that an address promises from what servers send in its place with the status 200."""

import json
import re
from pathlib import PurePosixPath
from urllib.parse import urlsplit

HEAD_BYTES = 1 << 16

_WEB_PAGE = re.compile(
    rb"\s*<(!doctype\s|!--|\?xml\s|(html|head|body|meta|title|script)[\s>])", re.IGNORECASE
)
_LFS_POINTER = b"version https://git-lfs.github.com/"
_COMPRESSED = (b"\x1f\x8b", b"BZh", b"\xfd7zXZ")
_TABLES = {".conllu", ".conllul", ".cupt"}
_UDPIPE_MODEL = b"\x12morphodita_parsito"


def why_unexpected(url: str, head: bytes) -> str | None:
    """What the server sent instead, judged by the first `HEAD_BYTES`. Archives are judged by unpacking."""
    path = PurePosixPath(urlsplit(url).path)
    text = head.removeprefix(b"\xef\xbb\xbf")
    if not text.strip():
        return "an empty file"
    if _WEB_PAGE.match(text):
        return "a web page, not the file"
    if text.startswith(_LFS_POINTER):
        return "a Git LFS pointer, not the file"
    if _is_json_error(text):
        return f"an error message, not the file: {_start(text)}"
    if head.startswith(_COMPRESSED):
        return None
    if path.suffix == ".udpipe" and not head.startswith(_UDPIPE_MODEL):
        return f"no UDPipe model, but {_start(text)}"
    is_table = path.suffix in _TABLES or "unimorph" in path.parent.parts
    if is_table and b"\t" not in text and len(head) < HEAD_BYTES:
        return f"no file with tab-separated columns, but {_start(text)}"
    return None


def _is_json_error(text: bytes) -> bool:
    try:
        reply = json.loads(text)
    except (ValueError, RecursionError):
        return False
    return isinstance(reply, dict) and not {"error", "message"}.isdisjoint(reply)


def _start(text: bytes) -> str:
    return repr(text.strip()[:80].decode(errors="replace"))
