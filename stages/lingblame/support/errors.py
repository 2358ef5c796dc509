"""The one exception for faults that the user can mend."""


class LingblameError(Exception):
    """Bad input or settings. The message names the file, the line and the cause where there are any."""


def error_at(name: str, line: int, cause: str) -> LingblameError:
    return LingblameError(f"{name}, line {line}: {cause}")
