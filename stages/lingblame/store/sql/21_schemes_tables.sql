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
    encoding VARCHAR NOT NULL, -- The conversions applied, or the name of your own encoding.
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
    encoding VARCHAR NOT NULL, -- The conversions applied, or the name of your own encoding.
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
    encoding VARCHAR NOT NULL, -- orig, the conversions applied, or the name of your own encoding.
    measured_on VARCHAR NOT NULL, -- train (all of it, before any cap), or test where there is none.
    dependency_length DOUBLE, -- The mean distance from word to head, without root and punctuation arcs.
    dlm_ratio DOUBLE, -- Eq. 1 of Rehbein et al. (2017). Above 1, the encoding has shorter arcs than orig.
    ade DOUBLE, -- Arc direction entropy in bits, by their Eq. 2.
    ade_per_type DOUBLE, -- The unweighted sum of direction entropies over arc types, in samples of 1,000 arcs.
    ade_lexicalised DOUBLE, -- Eq. 2 with forms in the place of tags.
    head_entropy DOUBLE, -- The entropy of the head's form in bits.
    same_head_percent DOUBLE, -- Words that have the same head as in orig.
    same_arc_percent DOUBLE, -- Words that have the same head and relation as in orig.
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

-- Each parser in each encoding against the same parser in orig, on the test set, as means over its seeds.
CREATE TABLE encoding_tests (
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    parser VARCHAR NOT NULL, -- The parser.
    encoding VARCHAR NOT NULL, -- The encoding that is set against orig.
    comparison VARCHAR NOT NULL, -- way_back (converted back, against the original gold), shared_arcs (on the arcs that both gold files have) or own_gold (each against its own gold).
    metric VARCHAR NOT NULL, -- las or uas. For shared_arcs, uas takes the words with the same gold head, and las those with the same gold relation too.
    seeds INTEGER NOT NULL, -- Trainings of each side. With 1, the interval leaves out luck in training.
    words INTEGER NOT NULL, -- The words that are compared.
    words_percent DOUBLE NOT NULL, -- Their share of the scored words.
    score DOUBLE NOT NULL, -- The score of the parser trained on the encoding.
    orig_score DOUBLE NOT NULL, -- The score of the parser trained on orig.
    difference DOUBLE NOT NULL, -- score - orig_score, in points.
    low DOUBLE, -- The lower end of its 95% interval over sentences and seeds. NULL with fewer than 30 sentences.
    high DOUBLE, -- The upper end.
    p_value DOUBLE, -- The two-sided p-value of the difference.
    p_adjusted DOUBLE, -- After Holm's correction for the parser's other encodings.
    PRIMARY KEY (corpus, parser, encoding, comparison, metric)
);

-- Why a parser's LAS against its own gold changes with the encoding: the error budget in orig less that in the encoding.
CREATE TABLE encoding_causes (
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    parser VARCHAR NOT NULL, -- The parser.
    encoding VARCHAR NOT NULL, -- The encoding that is set against orig.
    cause VARCHAR NOT NULL, -- A line of the budget, such as annotation, arc_length, projectivity, overlap or floor.
    points DOUBLE NOT NULL, -- The points of LAS that the encoding gains on this line; below 0, it loses. The lines add up to the change.
    low DOUBLE, -- The lower end of its 95% interval.
    high DOUBLE, -- The upper end.
    p_adjusted DOUBLE, -- Its two-sided p-value, after Holm's correction for the other causes.
    from_trees DOUBLE, -- For the causes that an encoding changes: the points that the encoding's gold trees alone would gain, if each level cost a word what it does in orig.
    PRIMARY KEY (corpus, parser, encoding, cause)
);

-- Whether the change in annotation predicts an encoding's gain across corpora better than the change in arc direction entropy.
CREATE TABLE predictor_contrasts (
    parser VARCHAR NOT NULL, -- The parser.
    encoding VARCHAR NOT NULL, -- The encoding that is set against orig.
    gain VARCHAR NOT NULL, -- The column of encoding_effects that is predicted: cnc_change, las_change or way_back_change.
    predictor VARCHAR NOT NULL, -- The column of encoding_effects that competes with ade_change.
    n INTEGER NOT NULL, -- Corpora.
    r DOUBLE, -- Pearson's correlation of the predictor with the gain. Below 0 is the expected sign.
    p DOUBLE, -- Its two-sided p-value, not corrected for the other rows.
    entropy_r DOUBLE, -- The correlation of ade_change with the gain.
    p_difference DOUBLE, -- The two-sided p-value of Williams' test that the two correlations are equal, not corrected either.
    reason VARCHAR, -- Why the figures are NULL, where they are.
    PRIMARY KEY (parser, encoding, gain, predictor)
);
