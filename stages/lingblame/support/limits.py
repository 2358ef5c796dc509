"""Input past these sizes is refused. Each lies well above what real treebanks and shared tasks hold."""

FILE_BYTES = 1024**3
ARCHIVE_BYTES = 64 * 1024**3
LINE_CHARACTERS = 1_000_000
SENTENCE_WORDS = 20_000
# Aligning overlapping multiword tokens takes a table of gold words by system words.
MULTIWORD_SPAN_WORDS = 2_000
# Where an output's text is not gold's, the words between two recognised places are compared in pairs.
UNMATCHED_WORDS = 2_000
FEATURES = 4_096
FRAME_ROWS = 20_000_000
