"""Tell evaluation logs from tables, and pair the items of several of them."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

from lingblame.formats.frames import Frame
from lingblame.formats.harness import is_harness_log, read_harness_log
from lingblame.formats.inputs import Input
from lingblame.formats.inspect_logs import is_inspect_log, read_inspect_log
from lingblame.formats.item_rows import ItemRows, Wanted, read_item_table
from lingblame.formats.pairing import Pairing, Rows, pair_by_id, proven
from lingblame.formats.tables import content_of, read_table
from lingblame.formats.text import Text, composed, read_bytes
from lingblame.support.arrays import Bools, Ints
from lingblame.support.errors import LingblameError

_MOST_RELABELLED = 0.2
_LEAST_CORRELATION, _ENOUGH_TO_CORRELATE = 0.4, 20


def is_log(file: Input) -> bool:
    return is_inspect_log(_bytes(file)) or (
        isinstance(text := content_of(file), Text) and is_harness_log(text)
    )


def read_items(file: Input, wanted: Wanted) -> list[ItemRows]:
    """One for each system in the file. Texts are in NFC."""
    try:
        if is_inspect_log(content := _bytes(file)):
            found = [read_inspect_log(file.name, content, wanted)]
        elif isinstance(text := content_of(file), Text) and is_harness_log(text):
            found = [read_harness_log(file, text, wanted)]
        else:
            found = []
    # JSON of any other shape fails in one of these ways.
    except (KeyError, IndexError, TypeError, AttributeError, ValueError) as fault:
        cause = f"it lacks the key {fault}" if isinstance(fault, KeyError) else fault
        raise LingblameError(f"{file.name}: looks like an evaluation log, but {cause}") from None
    if not found:
        frame = read_table(replace(file, content=text))
        if file.role == "system" and list(frame.table.columns) == ["text"]:
            # This is what a list of strings becomes.
            frame = replace(frame, table=frame.table.rename(columns={"text": "prediction"}))
        found = read_item_table(frame, wanted)
    for each in found:
        for key in each.rows.columns.intersection(["id", "text", "label", "answer"]):
            each.rows[key] = [composed(_storable(cell)).strip() for cell in each.rows[key].fillna("")]
        if "value" in each.rows and len(endless := each.rows["line"][np.isinf(each.rows["value"])]):
            raise LingblameError(f"{each.name}, {each.unit} {endless.iloc[0]}: its {each.metric} is infinite")
        if "response" in each.rows:
            each.rows["response"] = list(map(_storable, each.rows["response"].fillna("")))
    return found


def _storable(text: str) -> str:
    """A model that is stopped inside a character leaves half a surrogate pair."""
    return text.encode(errors="replace").decode().replace("\0", "")


def _bytes(file: Input) -> bytes:
    if isinstance(file.content, Path):
        return read_bytes(file.content, file.name)
    return b"" if isinstance(file.content, Frame) else "\n".join(file.content.lines).encode(errors="replace")


def pair_items(first: ItemRows, other: ItemRows) -> Ints:
    """For each item of `first`, its row in `other`, or -1: by id, by another key, or by position."""
    by_text = not all("id" in each.rows for each in (first, other))
    ours, theirs = (_side(each, by_text) for each in (first, other))
    pairing = pair_by_id(ours, theirs, lenient=True)
    if pairing is None and len(first.rows) != len(other.rows):
        raise LingblameError(
            f"{other.name}: has {len(other.rows):,} items, and {first.name} {len(first.rows):,}; "
            "give both a column id"
        )
    row = proven(ours, theirs, pairing or Pairing(np.arange(len(first.rows)))).row
    paired = first.take(row >= 0), other.take(row[row >= 0])
    _require_parallel(*paired)
    _require_same_targets(*paired)
    return row


def is_reworded(first: ItemRows, other: ItemRows) -> Bools:
    """For paired items, whether the second has another text, as a translation has."""
    return np.asarray(other.rows.get("text", first.rows["text"]) != first.rows["text"])


def _side(items: ItemRows, by_text: bool) -> Rows:
    ids, texts = ({key: items.rows[key].tolist()} if key in items.rows else {} for key in ("id", "text"))
    lines = items.rows["line"].tolist()
    others = {str(name): list(map(str, own)) for name, own in items.about.items()} | texts if by_text else {}
    return Rows(items.name, lines, texts.get("text", ()), ids, others, items.unit)


def _require_same_targets(first: ItemRows, other: ItemRows) -> None:
    """For answers that are judged against gold. A few of its labels may have been corrected since."""
    if "value" not in other.rows and all("label" in each.rows for each in (first, other)):
        differs = first.rows["label"].str.casefold() != other.rows["label"].str.casefold()
        if (differs & ~is_reworded(first, other)).mean() > _MOST_RELABELLED:
            raise LingblameError(
                f"{other.name}: {differs.sum():,} of its {len(differs):,} labels are not those of "
                f"{first.name}; give both the same ids, and spell the labels alike"
            )


def _require_parallel(first: ItemRows, other: ItemRows) -> None:
    """Any two logs have the ids 0, 1, 2. Translations share few words, but their lengths go together."""
    differs = is_reworded(first, other)
    if differs.sum() < _ENOUGH_TO_CORRELATE:
        return
    lengths = [each.rows["text"][differs].str.len() for each in (first, other)]
    if min(map(np.ptp, lengths)) and (correlation := spearmanr(*lengths).statistic) < _LEAST_CORRELATION:
        raise LingblameError(
            f"{other.name}: its items are not those of {first.name}, nor translations of them in the same "
            f"order: their lengths correlate by {correlation:.2f}. Analyse the two apart"
        )
