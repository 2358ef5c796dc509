"""The error budget: how many points of the score each cause costs. docs/budget.md gives the method."""
