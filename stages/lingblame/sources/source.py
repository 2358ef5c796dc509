"""Where an input file comes from."""

from typing import Any, Self
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, Field, model_validator

SYSTEM = "{system}"
MIRROR = "mirror: "
"""Starts the name of a file from the mirror, in place of a path on this machine."""
_SCHEMES = ("http://", "https://")


class Source(BaseModel):
    """A URL, a local path, or a file of an installed distribution. A bare string is a URL or a path."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    url: str | None = None
    path: str | None = Field(default=None, min_length=1)
    distribution: str | None = None
    """Makes `path` a file of this installed distribution."""
    member: str | None = None
    """The file inside the archive."""
    sha256: str | None = Field(default=None, pattern="^[0-9a-fA-F]{64}$")
    """Of the file that `url` or `path` names: with `member`, of the archive."""
    git_blob: str | None = Field(default=None, pattern="^[0-9a-fA-F]{40}$")
    """Git's id of that file, for where no SHA-256 is published."""
    mirror: str | None = None
    """Where a mirror keeps the download. Without it, the last part of the URL. Alone, it names a file
    that only a mirror has."""
    exclude: tuple[str, ...] = ()
    """Matches of `{system}` that are no submissions."""

    @model_validator(mode="before")
    @classmethod
    def _from_string(cls, value: Any) -> Any:
        if isinstance(value, str):
            return {"url" if value.startswith(_SCHEMES) else "path": value}
        return value

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.url and self.path) or not (self.url or self.path or self.mirror):
            raise ValueError("give either url or path")
        if self.url is not None and not self.url.startswith(_SCHEMES):
            raise ValueError("url must start with http:// or https://")
        if self.distribution and not self.path:
            raise ValueError("distribution goes with path")
        if self.path and self.mirror:
            raise ValueError("mirror goes with url, not with path")
        return self

    @property
    def name(self) -> str:
        """What messages and the provenance call the file or archive."""
        if self.distribution:
            return f"{self.distribution}: {self.path}"
        return self.url or self.path or f"{MIRROR}{self.mirror}"

    @property
    def mirror_path(self) -> str:
        return self.mirror or urlsplit(self.url or "").path.rpartition("/")[2]

    @property
    def is_pattern(self) -> bool:
        return SYSTEM in (self.member or self.path or self.mirror or "")
