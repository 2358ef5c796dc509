-- The diagnosis of each output of a corpus.

-- name: scores
SELECT system, metric, scores.value AS score, low AS score_low, high AS score_high,
    correct, gold AS in_gold, predicted AS in_output,
    if(scores.value IS NULL, 'there is nothing to score', reason) AS reason
FROM system_scores AS scores
LEFT JOIN (SELECT statistic AS metric, * FROM score_intervals) USING (corpus, system, metric)
WHERE corpus = $corpus
ORDER BY system, list_position(['las', 'uas', 'clas', 'mlas', 'blex', 'cnc'], metric), metric;

-- name: slices
SELECT * RENAME (low AS error_rate_low, high AS error_rate_high, words AS forms)
FROM system_slices WHERE corpus = $corpus ORDER BY system, rank;

-- name: word_slices
FROM system_word_slices WHERE corpus = $corpus ORDER BY system, word_tokens * word_error_rate DESC, slice;

-- name: breakdowns
SELECT * RENAME (value AS "group", low AS error_rate_low, high AS error_rate_high)
FROM system_breakdowns
WHERE corpus = $corpus
ORDER BY system, dimension <> 'all', dimension, if(dimension IN ('relation', 'upos'), -errors, ordinal), value;

-- name: confusions
SELECT system, relation, predicted_relation, right_heads,
    if(relation = predicted_relation, tokens - right_heads, tokens) AS errors
FROM system_confusions
WHERE corpus = $corpus AND errors > 0
ORDER BY system, errors DESC, relation, predicted_relation;

-- name: gains
SELECT *, full_score - control_score AS uncorrected_gain
FROM null_gains WHERE corpus = $corpus ORDER BY system, learner, measure DESC, control;

-- name: ablations
SELECT *, contains(removed, '=') AS is_tag
FROM ablations LEFT JOIN ablation_checks USING (corpus, system, removed)
WHERE corpus = $corpus AND importance IS NOT NULL
ORDER BY system, is_tag, importance - coalesce(floor, 0) DESC, removed;

-- name: selections
SELECT system, feature, frequency AS selection_frequency
FROM selections WHERE corpus = $corpus AND frequency > 0 ORDER BY system, frequency DESC, feature;
