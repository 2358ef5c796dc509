"""Advice in the user's own terms. Messages are written with flags, and are reworded here for other users."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Literal

from lingblame.support.errors import LingblameError

User = Literal["command", "python", "study"]

_user: ContextVar[User | None] = ContextVar("user", default=None)
_KEYS = {"tagger": "taggers", "reference": "languages.*.reference", "lexicon": "languages.*.unimorph"}
# The word before it tells our advice from a command of the user's that a message quotes.
_FLAG = re.compile(
    r"(?P<before>\b(?:[Ww]ith|without|give|use|which|or|as) |; |\()--(?:"
    r"option (?P<key>\w+)=(?P<setting>'[^']*'|[^\s,;']+)|"
    r"(?P<choice>labels|task|reference(?= wordfreq)) (?P<value>\w+)|"
    r"(?P<name>lenient|train|tokenizer|tagger|tagged|reference|language|lexicon|source)(?![\w-]))"
)


def addressed(text: str, user: User | None = None) -> str:
    """As in "give --train", "give train=" or "give the key train". By default, to the present user."""
    user = user or _user.get()

    def reworded(flag: re.Match[str]) -> str:
        name, value = flag["name"] or flag["choice"] or flag["key"], flag["value"] or flag["setting"]
        if user == "study":
            value = value or "true" * (name == "lenient")
            return flag["before"] + (f"{name}: {value}" if value else f"the key {_KEYS.get(name, name)}")
        value = repr(value.strip("'")) if value else "True" * (name == "lenient")
        return flag["before"] + (f"options={{{name!r}: {value}}}" if flag["key"] else f"{name}={value}")

    return text if user == "command" else _FLAG.sub(reworded, text)


@contextmanager
def speaking_to(user: User) -> Iterator[None]:
    """Rewords the faults that arise within. The outermost use decides, since commands call the library."""
    token = _user.set(_user.get() or user)
    try:
        yield
    except LingblameError as fault:
        fault.args = (addressed(str(fault)),)
        raise
    finally:
        _user.reset(token)
