"""Binary token features (Bollmann and Søgaard 2021, Table 1)."""
