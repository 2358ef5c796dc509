-- The diagnosis of each output of a corpus.

-- name: scores
SELECT corpus, system, title AS metric, scores.value AS score, low AS score_low, high AS score_high,
    correct, gold AS in_gold, predicted AS in_output,
    CASE WHEN scores.value IS NULL THEN 'there is nothing to score' ELSE reason END AS reason
FROM scores LEFT JOIN (SELECT statistic AS metric, * FROM intervals) USING (corpus, system, metric)
WHERE corpus = $corpus
ORDER BY system, scores.rowid;

-- name: slices
SELECT * EXCLUDE (slice) RENAME (low AS error_rate_low, high AS error_rate_high, words AS forms), coalesce(description, slice) AS slice
FROM slices WHERE corpus = $corpus ORDER BY system, rank;

-- name: breakdowns
SELECT * RENAME (value AS "group", low AS error_rate_low, high AS error_rate_high)
FROM breakdowns
WHERE corpus = $corpus
ORDER BY system, dimension <> 'all', dimension,
    CASE WHEN dimension IN ('relation', 'label', 'upos') THEN -errors ELSE ordinal END, value;

-- name: confusions
SELECT corpus, system, label, predicted_label, errors, "where" FROM confusions
WHERE corpus = $corpus AND errors > 0
ORDER BY system, errors DESC, label, predicted_label;

-- name: feature_confusions
-- A tree is not wrong for its features, so there these pairs have no errors of their own to show.
SELECT corpus, system, category, value AS label, predicted_value AS predicted_label, tokens, "where"
FROM feature_confusions JOIN corpora USING (corpus)
WHERE corpus = $corpus AND example <> 'tree'
ORDER BY system, tokens DESC, category, label, predicted_label;
