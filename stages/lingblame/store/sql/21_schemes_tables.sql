-- The parts of each treebank that the parsers and the conversions use.
CREATE TABLE splits (
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    split VARCHAR NOT NULL, -- train (after any cap), dev or test.
    sentences INTEGER NOT NULL, -- Sentences in the part.
    words INTEGER NOT NULL, -- Syntactic words in the part.
    ud_version INTEGER, -- The version of UD that the conversions assume; NULL if nothing is converted.
    PRIMARY KEY (corpus, split)
);

-- Gold test trees, converted and converted back, against themselves. Scores run from 0 to 100, and subtypes count.
CREATE TABLE round_trips (
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    encoding VARCHAR NOT NULL, -- The conversions applied.
    las DOUBLE, -- Words that get their head and relation back.
    uas DOUBLE, -- Words that get their head back.
    las_no_punct DOUBLE, -- LAS without punctuation.
    uas_no_punct DOUBLE, -- UAS without punctuation.
    affected_percent DOUBLE, -- Words whose head or relation the conversion changes.
    PRIMARY KEY (corpus, encoding)
);

-- The test sentences that do not come back from an encoding.
CREATE TABLE round_trip_failures (
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    encoding VARCHAR NOT NULL, -- The conversions applied.
    sentence INTEGER NOT NULL, -- The number of the sentence in the corpus, from 1.
    sent_id VARCHAR, -- Its sent_id comment.
    line INTEGER NOT NULL, -- The line of its first wrong word.
    words INTEGER NOT NULL, -- Its length.
    wrong_words INTEGER NOT NULL, -- Words that come back with another head or relation.
    wrong_words_no_punct INTEGER NOT NULL, -- The same without punctuation.
    text VARCHAR NOT NULL, -- Its words.
    PRIMARY KEY (corpus, encoding, sentence)
);

-- Length and entropy of a treebank in each encoding.
CREATE TABLE encoding_measures (
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    encoding VARCHAR NOT NULL, -- orig, or the conversions applied.
    measured_on VARCHAR NOT NULL, -- train (all of it, before any cap), or test where there is none.
    dependency_length DOUBLE, -- The mean distance from word to head, without root and punctuation arcs.
    dlm_ratio DOUBLE, -- Eq. 1 of Rehbein et al. (2017). Above 1, the encoding has shorter arcs than orig.
    ade DOUBLE, -- Arc direction entropy in bits, by their Eq. 2.
    ade_per_type DOUBLE, -- The unweighted sum of direction entropies over arc types, in samples of 1,000 arcs.
    ade_lexicalised DOUBLE, -- Eq. 2 with forms in the place of tags.
    head_entropy DOUBLE, -- The entropy of the head's form in bits.
    PRIMARY KEY (corpus, encoding)
);

-- Least-squares lines of the change in CNC on a measure, with one point for each corpus.
CREATE TABLE regressions (
    parser VARCHAR NOT NULL, -- The parser.
    encoding VARCHAR NOT NULL, -- The encoding that is set against orig.
    predictor VARCHAR NOT NULL, -- A column of encoding_effects, such as dlm_ratio or ade_change.
    n INTEGER NOT NULL, -- Corpora.
    slope DOUBLE, -- CNC points for one unit of the predictor.
    intercept DOUBLE, -- The change in CNC where the predictor is 0.
    r DOUBLE, -- Pearson's correlation.
    p DOUBLE, -- The two-sided p-value of the slope, not corrected for the other regressions.
    reason VARCHAR, -- Why the figures are NULL, where they are.
    PRIMARY KEY (parser, encoding, predictor)
);

-- Whether two parsers gain on the same corpora: Spearman's correlation of their changes in CNC.
CREATE TABLE parser_correlations (
    encoding VARCHAR NOT NULL, -- The encoding that is set against orig.
    parser VARCHAR NOT NULL, -- One parser.
    other_parser VARCHAR NOT NULL, -- The other.
    n INTEGER NOT NULL, -- Corpora that both parsed.
    rho DOUBLE, -- Spearman's rank correlation.
    p DOUBLE, -- Its two-sided p-value.
    reason VARCHAR, -- Why the figures are NULL, where they are.
    PRIMARY KEY (encoding, parser, other_parser)
);
