"""Say which column of a table plays which role, and never choose between two in silence."""

import re
from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass, replace

from lingblame.formats.frames import Frame
from lingblame.formats.tables import plain_name
from lingblame.support.errors import LingblameError
from lingblame.support.wording import listed

_GOLD = r"gold|true|ref(erence)?s?|target|tgt|(ground_?)?truth|expected"
_PREDICTED = r"pred(icted|ictions?|s)?|hyp(othesis|otheses|s)?|outputs?|inferred|generated|guess"
_DESCRIBING = re.compile(
    r"(.*_)?(id|idx|index|speaker|spk|gender|age|accent|lang|language|locale|domain|split|date|time|duration"
    r"|start|end|offset|score|confidence|conf|prob|wer|cer)|(start|end|duration)_.*|audio|unnamed:_\d+"
)
_MEASURE = re.compile(r"-?(\d*\.)?\d+(e[-+]?\d+)?", re.IGNORECASE)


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
    renaming: str = "call the output's column prediction"
    """How to mark an output's column, where there is no option."""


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


def output_column(frame: Frame, role: Role, *, system: str | None = None, known: Collection[str] = ()) -> str:
    """The column with the system's name, or one such as `prediction` or `pred_tag`, or else `tag`.

    The last may be a copy of gold, however changed, so it is refused while another column could be the
    output. The columns that are `known` play other roles.
    """
    if role.chosen is not None:
        return require_column(frame, role)
    own = plain_name(system)
    is_distinctive = system and own not in role.names and not re.fullmatch(_GOLD, own)
    naming = [each for each in _named(frame, ("system", "model")) if len({*map(str, frame.table[each])}) == 1]
    taken = {*known, *naming}
    for columns in (_named(frame, [own] if is_distinctive else []), _marked(frame, _PREDICTED, role)):
        if (column := _only(frame, role, [each for each in columns if each not in taken])) is not None:
            return column
    column = require_column(frame, role)
    taken |= {*_named(frame, role.names), *_marked(frame, _GOLD, role)}
    if rivals := [str(each) for each in frame.table if each not in taken and _may_be_output(frame, each)]:
        remedy = f"name the output's column with the option {role.option}" if role.option else role.renaming
        raise LingblameError(
            f"{frame.name}: the output could be the column {column}, or that could be a copy of gold beside "
            f"the output ({', '.join(rivals[:20])}); {remedy}"
        )
    return column


def with_names(frame: Frame, *roles: Role | str) -> Frame:
    """Give each role's column, where there is one, the role's first name. A string is a role of one name."""
    wanted = [Role(role, (role,)) if isinstance(role, str) else role for role in roles]
    names = {column: role.names[0] for role in wanted if (column := find_column(frame, role)) is not None}
    displaced = [name for name in names.values() if name in frame.table.columns and name not in names]
    written = {**frame.written, **{name: frame.written.get(old, old) for old, name in names.items()}}
    return replace(frame, table=frame.table.drop(columns=displaced).rename(columns=names), written=written)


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


def _may_be_output(frame: Frame, column: Hashable) -> bool:
    """Not if its name says what it is, or it is empty, or holds real numbers. Whole ones may be classes."""
    if _DESCRIBING.fullmatch(name := plain_name(column)) and not re.match(f"({_PREDICTED})_", name):
        return False
    cells = {str(cell).strip() for cell in frame.table[column].dropna()} - {""}
    is_real = all(map(_MEASURE.fullmatch, cells)) and any(float(cell) % 1 for cell in cells)
    return bool(cells) and not is_real
