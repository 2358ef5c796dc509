"""Rehbein et al. (2017): whether the annotation scheme makes parsing harder."""
