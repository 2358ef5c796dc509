-- Each query has a name, and ends at a semicolon that ends a line. One with $corpus runs for each corpus.

-- name: set_up
-- Sorts encodings as the paper does: orig, the single conversions, and then their combinations.
CREATE OR REPLACE TEMPORARY MACRO encoding_order(name) AS
    (coalesce(list_position(['orig', 'cop', 'prep', 'coord'], name), 5), length(name), name)
; CREATE OR REPLACE TEMPORARY MACRO task_order(name) AS (list_position(['udp', 'sem', 'vmwe', 'mt'], name), name)
; CREATE OR REPLACE TEMPORARY VIEW headlines AS
SELECT corpus, task, headline AS metric FROM corpora
; CREATE OR REPLACE TEMPORARY VIEW standings AS
-- Where a parser has several seeds, they count as one system.
FROM (FROM seed_ranks UNION ALL BY NAME FROM system_ranks WHERE corpus NOT IN (SELECT corpus FROM seed_ranks))
SEMI JOIN headlines USING (corpus, metric)
; CREATE OR REPLACE TEMPORARY VIEW standing_pairs AS
FROM (FROM seed_pairs UNION ALL BY NAME FROM system_pairs WHERE corpus NOT IN (SELECT corpus FROM seed_ranks))
SEMI JOIN headlines USING (corpus, metric);

-- name: corpora
SELECT corpora.*, metric,
    (SELECT count(*) FROM systems WHERE systems.corpus = corpora.corpus) AS outputs
FROM corpora JOIN headlines USING (corpus)
ORDER BY task_order(corpora.task), corpus;

-- name: outputs
WITH bounds AS (SELECT corpus, system, statistic, low, high, reason FROM intervals)
SELECT corpus, system, gain.task, gain.language, language_name, gain.parser, gain.encoding, gain.seed,
    tokens, errors, unaligned, error_rate, rate.low AS error_rate_low, rate.high AS error_rate_high,
    rate.reason AS interval_reason, if(value IS NULL, NULL, metric) AS metric, value AS score, score.low AS score_low, score.high AS score_high,
    f1_full, f1_control, f1_always, f1_null, delta_f1, delta.low AS delta_f1_low, delta.high AS delta_f1_high,
    corrected_gain, gain_beyond_pos, gain.reason, mfe
FROM morphology_gain AS gain
JOIN systems USING (corpus, system)
JOIN corpora USING (corpus)
JOIN headlines USING (corpus)
LEFT JOIN system_scores USING (corpus, system, metric)
LEFT JOIN (FROM bounds WHERE statistic = 'error_rate') AS rate USING (corpus, system)
LEFT JOIN (FROM bounds WHERE statistic = 'delta_f1') AS delta USING (corpus, system)
LEFT JOIN (SELECT statistic AS metric, * FROM bounds) AS score USING (corpus, system, metric)
ORDER BY task_order(gain.task), corpus, encoding_order(gain.encoding), value DESC, error_rate, system;

-- name: notes
FROM notes ORDER BY corpus, system NULLS FIRST, note;

-- name: failures
FROM failures ORDER BY ALL;

-- name: sources
SELECT corpus, role, system, name AS file, sha256 FROM sources ORDER BY ALL;

-- name: parameters
SELECT key AS parameter, value AS setting FROM parameters ORDER BY ALL;

-- name: versions
FROM versions ORDER BY ALL;

-- name: top_slices
SELECT corpus, system, slice FROM system_slices WHERE rank = 1;
