-- The errors study across corpora, over outputs in the encoding orig.

-- name: languages
SELECT task, language_name, outputs, error_rate AS mean_error_rate, mfe, f1_full, delta_f1, median_delta_f1,
    spread.* EXCLUDE (task, language)
FROM language_summary JOIN (
    SELECT task, language, min(corpus) AS corpus, min(delta_f1) AS low, max(delta_f1) AS high,
        quantile_cont(delta_f1, 0.25) AS lower, quantile_cont(delta_f1, 0.75) AS upper,
        avg(corrected_gain) AS corrected_gain, avg(gain_beyond_pos) AS gain_beyond_pos,
        CASE WHEN count(f1_full) = 0 THEN min(reason) END AS reason
    FROM morphology_gain WHERE encoding = 'orig' GROUP BY task, language
) AS spread USING (task, language)
ORDER BY count(*) OVER (PARTITION BY task) DESC, task, language_name, language;

-- name: correlations
SELECT task, x, y, unit, n AS points, r, p AS p_value, reason FROM correlations ORDER BY task, unit, x, y;

-- name: importance_by_task
FROM importance_by_task JOIN (
    SELECT task, category, quantile_cont(importance, 0.05) AS low, quantile_cont(importance, 0.25) AS lower,
        median(importance) AS value, quantile_cont(importance, 0.75) AS upper, quantile_cont(importance, 0.95) AS high
    FROM importance WHERE encoding = 'orig' GROUP BY task, category
) USING (task, category)
ORDER BY task, importance DESC, category;

-- name: pos_importance_by_task
FROM pos_importance_by_task ORDER BY task, importance DESC, upos;

-- name: importance_by_language
SELECT task, language_name, min(corpus) AS corpus, category, avg(importance - floor) AS above_floor,
    dense_rank() OVER (ORDER BY language_name) AS down
FROM importance JOIN corpora USING (task, corpus, language)
WHERE encoding = 'orig' AND importance IS NOT NULL AND floor IS NOT NULL
GROUP BY task, language, language_name, category
ORDER BY task, language_name, language, category;

-- name: morphology
SELECT * RENAME (points AS cost, low AS cost_low, high AS cost_high, p_value AS p_adjusted,
    points_without_tags AS cost_without_tags, low_without_tags AS cost_without_tags_low,
    high_without_tags AS cost_without_tags_high), verdict AS morphology_verdict
FROM morphology_by_language JOIN (SELECT task, language, min(corpus) AS corpus FROM corpora GROUP BY ALL) USING (task, language)
ORDER BY count(*) OVER (PARTITION BY task) DESC, task, cost DESC, language;

-- name: mfe_correlations
SELECT * RENAME (title AS gain_title, low AS r_low, high AS r_high, loo_low AS lowest_r, loo_high AS highest_r)
FROM mfe_correlations ORDER BY task, ordinal;

-- name: language_measures
FROM language_measures
WHERE measure IN ('delta_f1', 'corrected_gain', 'gain_beyond_pos') AND mfe IS NOT NULL AND value IS NOT NULL
ORDER BY task, measure <> 'delta_f1', measure, language;

-- name: classifiers
SELECT outputs.*, f1_full, f1_control, f1_always, f1_null, delta_f1, delta.low AS delta_f1_low, delta.high AS delta_f1_high,
    corrected_gain, gain_beyond_pos, gain.reason
FROM outputs JOIN morphology_gain AS gain USING (corpus, system)
LEFT JOIN (FROM intervals WHERE statistic = 'delta_f1') AS delta USING (corpus, system)
ORDER BY "order";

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
