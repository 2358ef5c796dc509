-- The schemes study.

-- name: splits
SELECT corpus, split, sentences, words, ud_version FROM splits ORDER BY corpus, split DESC;

-- name: round_trips
SELECT corpus, encoding, las_no_punct AS round_trip_las, uas_no_punct AS round_trip_uas, affected_percent, failed_sentences
FROM round_trip ORDER BY corpus, encoding_order(encoding);

-- name: encodings
SELECT encoding FROM round_trips GROUP BY encoding ORDER BY encoding_order(encoding);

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
SELECT corpus, encoding, dependency_length, dlm_ratio, measured_on, entropies.* EXCLUDE (task, corpus, language, encoding)
FROM dependency_lengths JOIN entropies USING (corpus, encoding)
ORDER BY corpus, encoding_order(encoding);

-- name: encoding_effects
FROM encoding_effects WHERE cnc_change IS NOT NULL ORDER BY encoding_order(encoding), parser, corpus;

-- name: regressions
SELECT parser, encoding, predictor, n AS points, slope, intercept, r, p AS p_value, reason
FROM regressions ORDER BY predictor <> 'dlm_ratio', predictor, parser, encoding_order(encoding);

-- name: parser_correlations
SELECT encoding, parser, other_parser, n AS points, rho, p AS p_value, reason FROM parser_correlations ORDER BY ALL;

-- name: encoding_pairs
SELECT corpus, own.parser, own.encoding, standings.seeds, difference AS back_change,
    low AS back_change_low, high AS back_change_high, p_adjusted
FROM standing_pairs
JOIN standings USING (corpus, system)
JOIN systems AS own USING (corpus, system)
JOIN (SELECT corpus, system AS other, parser FROM systems WHERE encoding = 'orig') USING (corpus, other, parser)
WHERE own.encoding <> 'orig'
ORDER BY corpus, own.parser, encoding_order(own.encoding);

-- name: recommendations
SELECT * RENAME (low AS test_gain_low, high AS test_gain_high) FROM recommendations ORDER BY corpus, parser;

-- name: encoding_slices
SELECT * RENAME (baseline_error_rate AS orig_error_rate, difference AS gap, difference_elsewhere AS gap_elsewhere)
FROM encoding_slices ORDER BY corpus, rank, q_value, parser, encoding;
