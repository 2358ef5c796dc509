-- Each query has a name, and ends at a semicolon that ends a line. One with $corpus runs for each corpus.

-- name: set_up
-- Sorts encodings as the paper does: orig, the single conversions, and then their combinations.
CREATE OR REPLACE TEMPORARY MACRO encoding_order(name) AS
    (coalesce(list_position(['orig', 'cop', 'prep', 'coord'], name), 5), length(name), name)
; CREATE OR REPLACE TEMPORARY MACRO coded_head(head, place) AS
-- A head's code is twice its offset, which has few values; 1 is the root, and -1 none.
    CASE WHEN head > 0 THEN 2 * (head - place) ELSE 2 * head + 1 END
; CREATE OR REPLACE TEMPORARY VIEW headlines AS
SELECT corpus, headline AS metric, headline_title AS title, higher_is_better FROM corpora
; CREATE OR REPLACE TEMPORARY VIEW standings AS FROM ranking SEMI JOIN headlines USING (corpus, metric)
; CREATE OR REPLACE TEMPORARY VIEW standing_pairs AS FROM comparisons SEMI JOIN headlines USING (corpus, metric)
; CREATE OR REPLACE TEMPORARY VIEW gold_trees AS
SELECT corpus, encoding, sentence, position, head, relation
FROM internal.word_columns JOIN (SELECT corpus, encoding, min(column_set) AS column_set FROM systems GROUP BY ALL) USING (corpus, column_set)
WHERE head IS NOT NULL;

-- name: corpora
-- The task with the most corpora comes first.
SELECT corpora.*, headline_title AS metric,
    (SELECT count(*) FROM systems WHERE systems.corpus = corpora.corpus) AS outputs
FROM corpora
ORDER BY count(*) OVER (PARTITION BY task) DESC, task, corpus;

-- name: outputs
WITH known AS MATERIALIZED (FROM intervals), bounds AS (
    -- A task without a metric of its own is scored by the share of right words.
    FROM known UNION ALL BY NAME
    SELECT corpus, system, 'token_accuracy' AS statistic, 100 - 100 * value AS value, 100 - 100 * high AS low, 100 - 100 * low AS high
    FROM known ANTI JOIN (FROM known WHERE statistic = 'token_accuracy') USING (corpus, system) WHERE statistic = 'error_rate'
)
SELECT corpus, system, gain.task, gain.parser, gain.encoding, gain.seed, column_set, place, seeds, seed_mean,
    -- An output in another encoding is scored against other gold, so it does not stand for the corpus.
    row_number() OVER (
        PARTITION BY corpus ORDER BY gain.encoding <> 'orig', place, gain.seed, system
    ) = 1 AS is_best,
    tokens, errors, unaligned,
    error_rate, rate.low AS error_rate_low, rate.high AS error_rate_high, rate.reason AS interval_reason, rate.unit,
    title AS metric, coalesce(own.value, score.value) AS score, score.low AS score_low, score.high AS score_high,
    f1_full, f1_control, f1_always, f1_null, delta_f1, delta.low AS delta_f1_low, delta.high AS delta_f1_high,
    corrected_gain, gain_beyond_pos, gain.reason
FROM morphology_gain AS gain
JOIN systems USING (corpus, system)
JOIN headlines USING (corpus)
LEFT JOIN (SELECT corpus, system, metric, value FROM scores) AS own USING (corpus, system, metric)
LEFT JOIN (SELECT corpus, system, place, seeds, score AS seed_mean FROM standings) USING (corpus, system)
LEFT JOIN (FROM bounds WHERE statistic = 'error_rate') AS rate USING (corpus, system)
LEFT JOIN (FROM bounds WHERE statistic = 'delta_f1') AS delta USING (corpus, system)
LEFT JOIN (SELECT statistic AS metric, * FROM bounds) AS score USING (corpus, system, metric)
ORDER BY corpus, encoding_order(gain.encoding), CASE WHEN higher_is_better THEN -own.value ELSE own.value END, error_rate, system;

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

-- name: findings
SELECT *, text AS finding FROM findings WHERE corpus = $corpus ORDER BY system NULLS FIRST, rank;

-- name: study_findings
SELECT * FROM findings WHERE corpus IS NULL
ORDER BY (SELECT count(*) FROM corpora WHERE corpora.task = findings.task) DESC, task, rank;

-- name: spaced_sources
SELECT DISTINCT name AS file FROM sources WHERE contains(name, ' ') ORDER BY ALL;
