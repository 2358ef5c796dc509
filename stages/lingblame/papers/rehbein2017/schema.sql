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

-- The slices that gain or lose under an encoding more than the rest, on output converted back to UD or, with no way back, on the shared arcs.
CREATE TABLE encoding_differences (
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    system VARCHAR NOT NULL, -- The first seed of the parser in this encoding, which stands for all.
    rank INTEGER NOT NULL, -- From 1, by how far the slice stands out for its size.
    slice VARCHAR NOT NULL, -- Up to three terms joined by &, such as U:POS=ADP & REL=case.
    terms INTEGER NOT NULL, -- The number of its terms.
    tokens INTEGER NOT NULL, -- Words in the slice that all the compared outputs label, and could get right.
    error_rate DOUBLE NOT NULL, -- The system's error rate on them, as the mean over its seeds.
    baseline_error_rate DOUBLE NOT NULL, -- The same for the parser trained on orig.
    difference DOUBLE NOT NULL, -- error_rate - baseline_error_rate. Below 0, the system is better on the slice.
    difference_elsewhere DOUBLE NOT NULL, -- The same outside the slice.
    p_value DOUBLE NOT NULL, -- The largest of the one-sided tests against 0, the rest of the corpus and each simpler slice.
    q_value DOUBLE NOT NULL, -- The lowest false discovery rate at which the slice is found.
    description VARCHAR, -- The slice in plain words, such as rare nouns with Case=Gen.
    "where" VARCHAR, -- The condition on the view words that selects the slice, whichever outputs label its words.
    cost DOUBLE, -- The points of the gap beyond what difference_elsewhere would give. Below 0, the system gains them.
    comparison VARCHAR NOT NULL DEFAULT 'way_back', -- As in encoding_choices.
    PRIMARY KEY (corpus, system, rank)
);

-- The encoding to train each parser on: chosen on dev and confirmed on test.
CREATE TABLE encoding_choices (
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    system VARCHAR NOT NULL, -- The first seed of the parser in the encoding orig.
    recommended VARCHAR NOT NULL, -- The candidate if the verdict is gain, else orig.
    verdict VARCHAR NOT NULL, -- gain if dev_gain and low are both above 0, else no clear gain.
    candidate VARCHAR NOT NULL, -- The best encoding on dev, other than orig.
    encodings INTEGER NOT NULL, -- Encodings that were trained, with orig; 8 is all.
    seeds INTEGER NOT NULL, -- Trainings of each. With 1, the interval leaves out luck in training.
    dev_gain DOUBLE NOT NULL, -- The candidate's mean LAS on dev less orig's. The choice biases it upwards.
    test_gain DOUBLE NOT NULL, -- The same on test.
    low DOUBLE, -- The lower end of its 95% interval over sentences and seeds, widened for the choice. NULL with fewer than 30 sentences.
    high DOUBLE, -- The upper end.
    sentence_low DOUBLE, -- The lower end of its 95% interval over sentences alone.
    sentence_high DOUBLE, -- The upper end.
    seed_sd DOUBLE, -- The standard deviation of the candidate's test LAS over seeds.
    baseline_seed_sd DOUBLE, -- The same for orig.
    comparison VARCHAR NOT NULL DEFAULT 'way_back', -- way_back (LAS after converting back) or, for encodings with no way back, shared_arcs (UAS on the words with the same gold head).
    PRIMARY KEY (corpus, system, comparison)
);

-- Table 1 of Rehbein et al. (2017): what survives a conversion and the way back.
CREATE VIEW round_trip AS
SELECT task, corpus, language, encoding, las_no_punct, uas_no_punct, las, uas, affected_percent,
    (SELECT count(*) FROM round_trip_failures AS lost
        WHERE lost.corpus = round_trips.corpus AND lost.encoding = round_trips.encoding
    ) AS failed_sentences -- Sentences that do not come back.
FROM round_trips JOIN corpora USING (corpus)
ORDER BY corpus, encoding;

-- Tables 4 and 7 of Rehbein et al. (2017): each parser's scores in each encoding, as means over its seeds.
CREATE VIEW encoding_scores AS
SELECT task, corpus, language, parser, encoding,
    count(DISTINCT seed) AS seeds, -- Trainings behind the means.
    avg(value) FILTER (metric = 'las') AS las, -- LAS with punctuation.
    avg(value) FILTER (metric = 'uas') AS uas, -- UAS with punctuation.
    avg(value) FILTER (metric = 'las_no_punct') AS las_no_punct, -- LAS without punctuation, the paper's LAS.
    avg(value) FILTER (metric = 'uas_no_punct') AS uas_no_punct, -- UAS without punctuation.
    avg(value) FILTER (metric = 'cnc') AS cnc, -- LAS without punctuation and function relations.
    avg(value) FILTER (metric = 'core') AS core, -- LAS on core relations.
    avg(value) FILTER (metric = 'non_core') AS non_core, -- LAS on the other content relations.
    avg(value) FILTER (metric = 'function') AS function -- LAS on function relations.
FROM scores
WHERE parser IS NOT NULL
GROUP BY task, corpus, language, parser, encoding
ORDER BY corpus, parser, encoding;

-- Tables 3 and 4 of Rehbein et al. (2017): scores in an encoding, against gold in that encoding, less those in orig.
CREATE VIEW encoding_gain AS
SELECT task, corpus, language, parser, converted.encoding, converted.seeds, converted.cnc,
    converted.cnc - orig.cnc AS cnc_change, -- The change in CNC, in points.
    converted.las - orig.las AS las_change, -- The change in LAS with punctuation.
    converted.las_no_punct - orig.las_no_punct AS las_no_punct_change, -- The change in LAS without punctuation.
    converted.core - orig.core AS core_change, -- The change on core relations.
    converted.non_core - orig.non_core AS non_core_change, -- The change on the other content relations.
    converted.function - orig.function AS function_change -- The change on function relations.
FROM encoding_scores AS converted JOIN encoding_scores AS orig USING (task, corpus, language, parser)
WHERE orig.encoding = 'orig' AND converted.encoding <> 'orig'
ORDER BY corpus, parser, converted.encoding;

-- Table 5 of Rehbein et al. (2017): dependency length in each encoding.
CREATE VIEW dependency_lengths AS
SELECT task, corpus, language, encoding, dependency_length, dlm_ratio, measured_on, same_head_percent, same_arc_percent
FROM encoding_measures JOIN corpora USING (corpus)
ORDER BY corpus, encoding;

-- Table 6 of Rehbein et al. (2017): entropy in each encoding, and its change from orig.
CREATE VIEW entropies AS
SELECT task, corpus, language, converted.encoding,
    converted.ade, converted.ade_per_type, converted.ade_lexicalised, converted.head_entropy,
    converted.ade - orig.ade AS ade_change, -- The encoding's ade less that of orig.
    converted.ade_per_type - orig.ade_per_type AS ade_per_type_change, -- The same for ade_per_type.
    converted.ade_lexicalised - orig.ade_lexicalised AS ade_lexicalised_change, -- The same for ade_lexicalised.
    converted.head_entropy - orig.head_entropy AS head_entropy_change -- The same for head_entropy.
FROM encoding_measures AS converted JOIN encoding_measures AS orig USING (corpus) JOIN corpora USING (corpus)
WHERE orig.encoding = 'orig'
ORDER BY corpus, converted.encoding;

-- Each parser in each encoding against the same parser in orig, with the claim that each comparison can support.
CREATE VIEW encoding_comparisons AS
SELECT task, corpus, language, parser, encoding, comparison, metric, seeds, encoding_tests.words, words_percent,
    score, orig_score, difference, low, high, p_value, p_adjusted,
    CASE comparison
        WHEN 'way_back' THEN 'Which encoding to train on, to get trees in the original scheme.'
        WHEN 'shared_arcs' THEN 'Which encoding helps on the arcs that both have; nothing about the other arcs.'
        ELSE 'Which gold file is easier to reproduce; not which parser is better, since the two answer different questions.'
    END AS supports -- What the comparison can show.
FROM encoding_tests JOIN corpora USING (corpus)
ORDER BY corpus, parser, encoding, comparison DESC, metric;

-- Why an encoding wins or loses against its own gold: the points of LAS that it gains on each line of the error budget.
CREATE VIEW encoding_budget AS
SELECT task, corpus, language, parser, encoding, cause, points, low, high, p_adjusted, from_trees
FROM encoding_causes JOIN corpora USING (corpus)
ORDER BY corpus, parser, encoding, cause IN ('overlap', 'floor'), abs(points) DESC, cause;

-- The points of the regressions: each change in CNC beside the measures that might explain it.
CREATE VIEW encoding_effects AS
SELECT task, corpus, language, parser, encoding, cnc_change,
    dlm_ratio, ade_change, ade_per_type_change, ade_lexicalised_change, head_entropy_change, las_change,
    way_back_change, -- The change in LAS after converting back; NULL if there is no way back.
    annotation_forecast, -- The change in what annotation costs, as the gold trees and the parser trained on orig forecast it.
    annotation_change -- The change in what annotation costs in the budget. It is a part of las_change, and so no independent predictor.
FROM encoding_gain
JOIN dependency_lengths USING (task, corpus, language, encoding)
JOIN entropies USING (task, corpus, language, encoding)
LEFT JOIN (
    SELECT corpus, parser, encoding, difference AS way_back_change
    FROM encoding_tests WHERE comparison = 'way_back' AND metric = 'las'
) AS restored USING (corpus, parser, encoding)
LEFT JOIN (
    SELECT corpus, parser, encoding, -points AS annotation_change, -from_trees AS annotation_forecast
    FROM encoding_causes WHERE cause = 'annotation'
) AS lines USING (corpus, parser, encoding)
ORDER BY corpus, parser, encoding;

-- The slices that gain (difference below 0) or lose under each encoding, on output converted back to UD or, with no way back, on the shared arcs.
CREATE VIEW encoding_slices AS
SELECT task, corpus, language, system, parser, encoding, rank, slice, terms, encoding_differences.tokens,
    error_rate, baseline_error_rate, difference, difference_elsewhere, p_value, q_value,
    description, "where", cost, comparison
FROM encoding_differences JOIN systems USING (corpus, system) JOIN corpora USING (corpus)
ORDER BY corpus, system, rank;

-- The encoding to train each parser on, for each treebank.
CREATE VIEW recommendations AS
SELECT task, corpus, language, system, parser, recommended, verdict, candidate, encodings, seeds,
    dev_gain, test_gain, low, high, sentence_low, sentence_high, seed_sd, baseline_seed_sd, comparison
FROM encoding_choices JOIN systems USING (corpus, system) JOIN corpora USING (corpus)
ORDER BY corpus, parser;
