"""What the tasks that judge given words share: alignment, lenient reading and the spelling of labels."""
