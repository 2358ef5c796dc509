"""One module for each question. Each takes an evaluated corpus, and returns named tables."""
