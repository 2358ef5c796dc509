"""The scores: their intervals, which system is better, and how the loss divides among kinds of words."""
