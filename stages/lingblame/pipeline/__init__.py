"""The DVC stages, and the quick analysis that runs the same steps without DVC."""
