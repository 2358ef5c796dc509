"""The groups of words on which a system fails most, or on which two systems differ."""
