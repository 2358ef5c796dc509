"""The error budget: how many points of the score each cause costs. docs/methods.md gives the method."""
