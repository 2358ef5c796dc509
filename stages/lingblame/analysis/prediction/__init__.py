"""How well morphology predicts a system's errors (Bollmann and Søgaard 2021), and the checks on that."""
