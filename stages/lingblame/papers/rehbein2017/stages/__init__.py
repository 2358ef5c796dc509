"""The DVC stages that convert treebanks and train parsers."""
