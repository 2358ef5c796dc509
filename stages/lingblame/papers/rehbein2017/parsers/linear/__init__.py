"""What the transition and graph parsers share: hashed words, feature templates and weights."""
