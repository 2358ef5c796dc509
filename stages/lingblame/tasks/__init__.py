"""Gold and system output in; token labels and task scores out."""
