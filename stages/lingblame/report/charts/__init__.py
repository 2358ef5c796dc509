"""One function for each chart: a frame in, an Altair chart out.

A chart's form depends on its options and never on its rows, so one specification serves every page.
"""
