"""Say which column of a table plays which role, and never choose between two in silence."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from lingblame.formats.frames import Frame
from lingblame.formats.tables import plain_name
from lingblame.formats.text import composed
from lingblame.support.errors import LingblameError
from lingblame.support.wording import listed

_GOLD = r"gold|true|ref(erence)?s?|target|tgt|(ground_?)?truth|expected"
_PREDICTED = r"pred(icted|ictions?|s)?|hyp(othesis|otheses|s)?|outputs?|inferred|generated|guess"


@dataclass(frozen=True)
class Role:
    """What a task needs a column for. Names are spelt as `plain_name` does."""

    title: str
    """As in "the column of the tags"."""
    names: tuple[str, ...]
    option: str | None = None
    """The option that names the column."""
    chosen: str | None = None
    """The value of that option."""


def find_column(frame: Frame, role: Role) -> str | None:
    """The column that has one of the role's names, if there is one."""
    if role.chosen is None:
        return _only(frame, role, _named(frame, role.names))
    named = [role.chosen] if role.chosen in frame.table.columns else _named(frame, [plain_name(role.chosen)])
    if not named:
        frame.require(role.chosen)
    return _only(frame, role, named)


def require_column(frame: Frame, role: Role) -> str:
    if (column := find_column(frame, role)) is not None:
        return column
    found = ", ".join(map(str, frame.table.columns[:20]))
    if role.option is None:
        raise LingblameError(f"{frame.name}: has no column {role.names[0]}; its columns are {found}")
    raise LingblameError(
        f"{frame.name}: name the column of the {role.title} with the option {role.option}; it has {found}"
    )


def gold_column(frame: Frame, role: Role) -> str:
    """Where the role is `tag`: a column such as `gold` or `true_tag`, or else `tag`."""
    marked = _only(frame, role, _marked(frame, _GOLD, role)) if role.chosen is None else None
    return require_column(frame, role) if marked is None else marked


def output_column(
    frame: Frame,
    role: Role,
    gold: Iterable[object],
    *,
    system: str | None = None,
    known: Collection[str] = (),
) -> str:
    """The column with the system's name, or one such as `prediction` or `pred_tag`, or else `tag`.

    The last is refused if it only repeats the cells of `gold`, while a column is left that could be the
    output. The columns that are `known` play other roles.
    """
    if role.chosen is not None:
        return require_column(frame, role)
    own = plain_name(system)
    is_distinctive = system and own not in role.names and not re.fullmatch(_GOLD, own)
    for columns in (_named(frame, [own] if is_distinctive else []), _marked(frame, _PREDICTED, role)):
        if (column := _only(frame, role, [each for each in columns if each not in known])) is not None:
            return column
    column = require_column(frame, role)
    others = [str(each) for each in frame.table.columns if each != column and each not in known]
    if others and Counter() < _tally(frame.table[column]) <= _tally(gold):
        remedy = f"name it with the option {role.option}" if role.option else "call it prediction"
        raise LingblameError(
            f"{frame.name}: the column {column} only repeats gold, which is not scored against itself. "
            f"If another holds the output ({', '.join(others[:20])}), {remedy}"
        )
    return column


def with_names(frame: Frame, *roles: Role | str) -> Frame:
    """Give each role's column, where there is one, the role's first name. A string is a role of one name."""
    wanted = [Role(role, (role,)) if isinstance(role, str) else role for role in roles]
    names = {column: role.names[0] for role in wanted if (column := find_column(frame, role)) is not None}
    displaced = [name for name in names.values() if name in frame.table.columns and name not in names]
    return replace(frame, table=frame.table.drop(columns=displaced).rename(columns=names))


def is_marked(name: str, role: Role) -> bool:
    """Whether a plain name says that its column holds gold or an output."""
    return bool(_marked_name(f"{_GOLD}|{_PREDICTED}", role).fullmatch(name))


def _named(frame: Frame, names: Collection[str]) -> list[str]:
    return [column for column in frame.table.columns if plain_name(column) in names]


def _marked(frame: Frame, marks: str, role: Role) -> list[str]:
    return [
        column for column in frame.table.columns if _marked_name(marks, role).fullmatch(plain_name(column))
    ]


def _marked_name(marks: str, role: Role) -> re.Pattern[str]:
    """One of the marks, alone or with one of the role's names."""
    names = "|".join(map(re.escape, (*role.names, "y")))
    return re.compile(rf"({marks})(_?({names}))?|({names})_?({marks})")


def _only(frame: Frame, role: Role, columns: Sequence[str]) -> str | None:
    """Columns with the same cells leave nothing to choose."""
    if len(columns) > 1 and len({tuple(map(str, frame.table[column])) for column in columns}) > 1:
        remedy = f"choose one with the option {role.option}" if role.option else "rename all but one"
        raise LingblameError(
            f"{frame.name}: the columns {listed(list(map(str, columns)))} could each hold the {role.title}; "
            f"{remedy}"
        )
    return columns[0] if columns else None


def _tally(cells: Iterable[object]) -> Counter[str]:
    """Of the cells that are filled, and of the items of those that hold lists."""
    items = (
        item
        for cell in cells
        for item in (cell if isinstance(cell, Iterable) and not isinstance(cell, str) else [cell])
    )
    texts = (composed(str(item)).strip() for item in items)
    return Counter(text for text in texts if text not in ("", "nan", "None", "<NA>"))
