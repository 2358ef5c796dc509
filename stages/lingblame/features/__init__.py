"""The features of words: those of their types (Bollmann and Søgaard 2021), and those of their context."""
