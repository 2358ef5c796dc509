"""LINDAT's address, until the presets take it from `udpipe_models`."""

from lingblame.sources.udpipe_models import LINDAT

__all__ = ["LINDAT"]
