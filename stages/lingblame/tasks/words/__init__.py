"""What the tasks that judge given words share: alignment, lenient reading and the spelling of labels."""

from lingblame.tasks.words.matching import read_or_advise, require_same_words  # noqa: F401
