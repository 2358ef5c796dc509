-- The schemes study.

-- name: splits
SELECT corpus, split, sentences, words, ud_version FROM splits ORDER BY corpus, split DESC;

-- name: round_trips
SELECT corpus, encoding, las_no_punct AS round_trip_las, uas_no_punct AS round_trip_uas, affected_percent, failed_sentences,
    dense_rank() OVER (ORDER BY encoding_order(encoding)) AS "order"
FROM round_trip ORDER BY corpus, "order";

-- name: encodings
SELECT corpus, encoding, coalesce(same_arc_percent < 100, affected_percent > 0) AS is_changed
FROM encoding_measures LEFT JOIN round_trips USING (corpus, encoding)
WHERE encoding <> 'orig' ORDER BY encoding_order(encoding), corpus;

-- name: round_trip_failures
SELECT encoding, sentence, sent_id, line, wrong_words, text, count(*) OVER () AS total
FROM round_trip_failures WHERE corpus = $corpus
ORDER BY words, sentence, encoding
LIMIT 50;

-- name: encoding_scores
SELECT corpus, parser, encoding, seeds, scores.las, las_no_punct, scores.cnc, core, non_core, function, cnc_change,
    las_change, las_no_punct_change, core_change, non_core_change, function_change
FROM encoding_scores AS scores LEFT JOIN encoding_gain USING (corpus, parser, encoding, seeds)
ORDER BY corpus, parser, encoding_order(encoding);

-- name: encoding_measures
SELECT corpus, encoding, dependency_length, dlm_ratio, measured_on, same_head_percent,
    entropies.* EXCLUDE (task, corpus, language, encoding)
FROM dependency_lengths JOIN entropies USING (corpus, encoding)
ORDER BY corpus, encoding_order(encoding);

-- name: encoding_effects
FROM encoding_effects WHERE cnc_change IS NOT NULL ORDER BY encoding_order(encoding), parser, corpus;

-- name: regressions
SELECT parser, encoding, predictor, n AS points, slope, intercept, r, p AS p_value, reason
FROM regressions ORDER BY predictor <> 'dlm_ratio', predictor, parser, encoding_order(encoding);

-- name: parser_correlations
SELECT encoding, parser, other_parser, n AS points, rho, p AS p_value, reason FROM parser_correlations ORDER BY ALL;

-- name: recommendations
SELECT * RENAME (low AS test_gain_low, high AS test_gain_high) FROM recommendations ORDER BY corpus, parser;

-- name: encoding_slices
SELECT * EXCLUDE (slice) RENAME (baseline_error_rate AS orig_error_rate, difference AS gap, difference_elsewhere AS gap_elsewhere),
    coalesce(description, slice) AS slice
FROM encoding_slices
JOIN (SELECT corpus, parser, arg_min(system, seed) AS orig FROM systems WHERE encoding = 'orig' GROUP BY ALL) USING (corpus, parser)
ORDER BY corpus, rank, q_value, parser, encoding;

-- name: encoding_comparisons
SELECT * RENAME (difference AS change, low AS change_low, high AS change_high) FROM encoding_comparisons
WHERE metric = CASE WHEN comparison = 'shared_arcs' THEN 'uas' ELSE 'las' END
ORDER BY corpus, parser, encoding_order(encoding), comparison DESC;

-- name: encoding_budget
SELECT *, title AS cause_title, points AS change, low AS change_low, high AS change_high
FROM encoding_causes JOIN (
    SELECT corpus, cause, min(title) AS title, min(kind) AS kind FROM budget WHERE kind <> 'measured' GROUP BY ALL
) USING (corpus, cause)
WHERE corpus = $corpus
ORDER BY parser, encoding_order(encoding), kind IN ('overlap', 'floor'), abs(points) DESC, cause;

-- name: predictor_contrasts
SELECT * RENAME (gain AS outcome, n AS points, p AS p_value) FROM predictor_contrasts
ORDER BY parser, encoding_order(encoding), outcome, predictor;
