"""Rehbein et al. (2017): whether the annotation scheme makes parsing harder."""

ENCODING_ROLE = "encoding"
"""Of a parallel file among a study's inputs, whose `system` is the name of the user's own encoding."""
