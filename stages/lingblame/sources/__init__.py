"""Pinned inputs: downloads, local files, installed distributions, archives and mirrors."""
