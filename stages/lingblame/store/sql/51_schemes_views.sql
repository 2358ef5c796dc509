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

-- Table 2 of Rehbein et al. (2017): each parser on the treebank as it is.
CREATE VIEW parser_scores AS
SELECT task, corpus, language, parser, seeds, las_no_punct, cnc
FROM encoding_scores
WHERE encoding = 'orig';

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
