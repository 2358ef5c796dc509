-- Each treebank in each encoding: its size, what survives converting back, and the length and entropy of its gold trees.
-- These are Tables 1, 5 and 6 of Rehbein et al. (2017).
-- Key: corpus, encoding.
-- Sorted by: corpus, encoding.
CREATE TABLE encodings (
    task VARCHAR, -- From corpora.
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    language VARCHAR, -- From corpora.
    encoding VARCHAR NOT NULL, -- orig, the conversions applied, or the name of your own encoding.
    round_trip_las DOUBLE, -- The percentage of gold test words that get head and relation back after converting back; NULL without a converter. Subtypes count.
    round_trip_uas DOUBLE, -- The percentage that get their head back.
    round_trip_las_no_punct DOUBLE, -- The percentage of words other than punctuation that get head and relation back.
    round_trip_uas_no_punct DOUBLE, -- The percentage of words other than punctuation that get their head back.
    affected_percent DOUBLE, -- Test words whose head or relation the conversion changes.
    lost_sentences INTEGER[], -- The test sentences that do not come back, by their numbers in the table sentences.
    measured_on VARCHAR NOT NULL, -- train (all of it, before any cap), or test where there is none.
    dependency_length DOUBLE, -- The mean distance from word to head, without root and punctuation arcs.
    dlm_ratio DOUBLE, -- Eq. 1 of Rehbein et al. (2017). Above 1, the encoding has shorter arcs than orig.
    ade DOUBLE, -- Arc direction entropy in bits, by their Eq. 2.
    ade_per_type DOUBLE, -- The unweighted sum of direction entropies over arc types, in samples of 1,000 arcs.
    ade_lexicalised DOUBLE, -- Eq. 2 with forms in the place of tags.
    head_entropy DOUBLE, -- The entropy of the head's form in bits.
    same_head_percent DOUBLE, -- Words that have the same head as in orig.
    same_arc_percent DOUBLE, -- Words that have the same head and relation as in orig.
    ade_change DOUBLE, -- Arc direction entropy by Eq. 2, less that of orig.
    ade_per_type_change DOUBLE, -- The sum of direction entropies over arc types, less that of orig.
    ade_lexicalised_change DOUBLE, -- Eq. 2 with forms in the place of tags, less that of orig.
    head_entropy_change DOUBLE, -- The entropy of the head's form, less that of orig.
    train_sentences INTEGER, -- The sentences that the parsers train on, after any cap.
    train_words INTEGER, -- Their words.
    dev_sentences INTEGER, -- The sentences of the development set.
    dev_words INTEGER, -- Their words.
    test_sentences INTEGER, -- The sentences of the test set.
    test_words INTEGER, -- Their words.
    ud_version INTEGER -- The version of UD that the conversions assume; NULL if nothing is converted.
);

-- Each parser in each encoding against the same parser in orig, on the test set, as means over its seeds.
-- Key: corpus, parser, encoding, comparison, metric.
-- Sorted by: corpus, parser, encoding, comparison DESC, metric.
CREATE TABLE encoding_comparisons (
    task VARCHAR, -- From corpora.
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    language VARCHAR, -- From corpora.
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
    p_adjusted DOUBLE -- After Holm's correction for the parser's other encodings.
);

-- Why a parser's LAS against its own gold changes with the encoding: the gap between orig and the encoding, by cause.
-- Key: corpus, parser, encoding, cause.
-- Sorted by: corpus, parser, encoding, cause = 'general', abs(points) DESC, cause.
CREATE TABLE encoding_budget (
    task VARCHAR, -- From corpora.
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    language VARCHAR, -- From corpora.
    parser VARCHAR NOT NULL, -- The parser.
    encoding VARCHAR NOT NULL, -- The encoding that is set against orig.
    cause VARCHAR NOT NULL, -- As in budget_gaps, such as rare_construction, arc_length, projectivity or general.
    points DOUBLE NOT NULL, -- The points of LAS that the encoding gains on this line; below 0, it loses. The lines add up to the change.
    low DOUBLE, -- The lower end of its 95% interval.
    high DOUBLE, -- The upper end.
    p_adjusted DOUBLE, -- Its two-sided p-value, after Holm's correction for the other causes.
    from_trees DOUBLE, -- For the causes that an encoding changes: the points that the encoding's gold trees alone would gain, if each level cost a word what it does in orig.
    definition INTEGER -- As in budget_gaps.
);

-- The slices that gain or lose under an encoding more than the rest, on output converted back to UD or, without a converter, on the shared arcs.
-- Key: corpus, system, rank.
-- Sorted by: corpus, system, rank.
CREATE TABLE encoding_slices (
    task VARCHAR, -- From corpora.
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    language VARCHAR, -- From corpora.
    system VARCHAR NOT NULL, -- The parser in this encoding, as the mean over its seeds.
    parser VARCHAR, -- From systems.
    encoding VARCHAR, -- From systems.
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
    comparison VARCHAR NOT NULL -- As in recommendations.
);

-- The encoding to train each parser on: chosen on dev and confirmed on test.
-- Key: corpus, parser, comparison.
-- Sorted by: corpus, parser, comparison DESC.
CREATE TABLE recommendations (
    task VARCHAR, -- From corpora.
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    language VARCHAR, -- From corpora.
    system VARCHAR NOT NULL, -- The parser in the encoding orig.
    parser VARCHAR, -- From systems.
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
    comparison VARCHAR NOT NULL -- way_back (LAS after converting back) or, for encodings that cannot be converted back, shared_arcs (UAS on the words with the same gold head).
);

-- What goes with a parser's change in CNC, with one point for each corpus: sections 4.4 and 4.5 and footnote 12 of Rehbein et al. (2017).
-- Key: parser, encoding, predictor, other_parser.
CREATE TABLE regressions (
    parser VARCHAR NOT NULL, -- The parser.
    encoding VARCHAR NOT NULL, -- The encoding that is set against orig.
    predictor VARCHAR NOT NULL, -- A column of encoding_effects, such as dlm_ratio or ade_change, or the cnc_change of other_parser.
    other_parser VARCHAR, -- Set in the rows that ask whether two parsers gain on the same corpora.
    n INTEGER NOT NULL, -- Corpora.
    slope DOUBLE, -- Of the least-squares line: CNC points for one unit of the predictor.
    intercept DOUBLE, -- The change in CNC where the predictor is 0.
    r DOUBLE, -- Pearson's correlation; between two parsers, Spearman's.
    p DOUBLE, -- Its two-sided p-value, not corrected for the other rows.
    reason VARCHAR -- Why the figures are NULL, where they are.
);

-- Tables 3 and 4 of Rehbein et al. (2017): a parser's scores in an encoding, against gold in that encoding, less those in orig.
-- Scores are means over seeds. Beside them stand the measures that might explain the change.
CREATE VIEW encoding_effects AS
WITH means AS (
    SELECT corpus, parser, encoding, metric, avg(value) AS score FROM scores WHERE parser IS NOT NULL GROUP BY ALL
), changes AS (
    SELECT corpus, parser, own.encoding, metric, own.score - orig.score AS change
    FROM means AS own JOIN means AS orig USING (corpus, parser, metric)
    WHERE orig.encoding = 'orig' AND own.encoding <> 'orig'
)
SELECT task, corpus, language, parser, encoding,
    any_value(change) FILTER (metric = 'cnc') AS cnc_change, -- The change in CNC, which is LAS without punctuation and function relations.
    dlm_ratio, ade_change, ade_per_type_change, ade_lexicalised_change, head_entropy_change,
    any_value(change) FILTER (metric = 'las') AS las_change, -- The change in LAS with punctuation.
    way_back_change, -- The change in LAS after converting back; NULL without a converter.
    annotation_forecast, -- The change in what rare constructions cost, as the gold trees and the parser trained on orig forecast it.
    annotation_change, -- The change in what rare constructions cost in the budget. It is a part of las_change, and so no independent predictor.
    any_value(change) FILTER (metric = 'las_no_punct') AS las_no_punct_change, -- The change in LAS without punctuation.
    any_value(change) FILTER (metric = 'core') AS core_change, -- The change on core relations, such as subjects and objects.
    any_value(change) FILTER (metric = 'non_core') AS non_core_change, -- The change on the other content relations.
    any_value(change) FILTER (metric = 'function') AS function_change -- The change on function relations.
FROM changes JOIN encodings USING (corpus, encoding)
LEFT JOIN (
    SELECT corpus, parser, encoding, difference AS way_back_change
    FROM encoding_comparisons WHERE comparison = 'way_back' AND metric = 'las'
) AS restored USING (corpus, parser, encoding)
LEFT JOIN (
    SELECT corpus, parser, encoding, -points AS annotation_change, -from_trees AS annotation_forecast
    FROM encoding_budget WHERE cause = 'rare_construction'
) AS lines USING (corpus, parser, encoding)
GROUP BY ALL
ORDER BY corpus, parser, encoding;
