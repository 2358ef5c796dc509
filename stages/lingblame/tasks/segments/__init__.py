"""What the tasks share whose input is running text, a segment or an utterance at a time."""
