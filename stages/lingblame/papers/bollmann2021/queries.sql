-- The errors study. Figures across corpora are over the outputs in the encoding orig.

-- name: classifiers
SELECT gain.*, delta.low AS delta_f1_low, delta.high AS delta_f1_high
FROM outputs JOIN morphology_gain AS gain USING (corpus, system)
LEFT JOIN (FROM intervals WHERE statistic = 'delta_f1') AS delta USING (corpus, system)
WHERE corpus IN (SELECT corpus FROM corpora WHERE NOT is_continuous)
ORDER BY outputs."order";

-- name: importance
FROM importance WHERE corpus = $corpus AND importance IS NOT NULL ORDER BY system, importance - floor DESC, category;

-- name: feature_importance
FROM feature_importance WHERE corpus = $corpus AND (importance IS NOT NULL OR selection_frequency > 0)
ORDER BY system, importance - floor DESC, selection_frequency DESC, feature;

-- name: morphology_by_language
SELECT *, low_with_indirect AS points_with_indirect_low, high_with_indirect AS points_with_indirect_high,
    values_low_with_indirect AS values_points_with_indirect_low, values_high_with_indirect AS values_points_with_indirect_high
FROM morphology_by_language JOIN (
    SELECT task, language, min(corpus) AS corpus,
        min(CASE WHEN loss_unit = 'points' AND contains(loss_title, headline_title) THEN 'points of ' || headline_title ELSE loss_unit END) AS loss_unit
    FROM corpora GROUP BY ALL
) USING (task, language)
ORDER BY count(*) OVER (PARTITION BY task) DESC, task, values_points_with_indirect DESC, points DESC, language;

-- name: correlations
FROM correlations WHERE r IS NOT NULL ORDER BY task, unit, x, y;

-- name: languages
-- Table 5, and the boxes of Figure 4.
SELECT task, language_name, min(corpus) AS corpus, count(*) AS outputs, avg(error_rate) AS error_rate, avg(mfe) AS mfe,
    avg(f1_full) AS f1_full, avg(delta_f1) AS delta_f1, avg(corrected_gain) AS corrected_gain,
    avg(gain_beyond_pos) AS gain_beyond_pos, CASE WHEN count(f1_full) = 0 THEN min(reason) END AS reason,
    quantile_cont(delta_f1, [0, 0.25, 0.5, 0.75, 1]) AS quantiles, median(delta_f1) AS median_delta_f1
FROM morphology_gain JOIN corpora USING (task, corpus, language)
WHERE encoding = 'orig' AND NOT is_continuous
GROUP BY task, language, language_name
ORDER BY count(*) OVER (PARTITION BY task) DESC, task, language_name, language;

-- name: importance_by_task
-- Table 2, and the boxes of Figure 5.
SELECT task, category, avg(importance) AS importance, avg(floor) AS floor, avg(importance - floor) AS above_floor,
    count(*) AS outputs, count(DISTINCT language) AS languages,
    quantile_cont(importance, [0.05, 0.25, 0.5, 0.75, 0.95]) AS quantiles
FROM importance
WHERE encoding = 'orig' AND importance IS NOT NULL
GROUP BY task, category
ORDER BY task, importance DESC, category;

-- name: pos_importance_by_task
-- Table 3. In a study with both udp and sem, these two tasks count only the languages that they share.
WITH shared AS (
    SELECT language FROM corpora WHERE task IN ('udp', 'sem') GROUP BY language HAVING count(DISTINCT task) = 2
)
SELECT task, feature, avg(importance) AS importance, avg(floor) AS floor, count(*) AS outputs,
    count(DISTINCT language) AS languages
FROM feature_importance
WHERE encoding = 'orig' AND importance IS NOT NULL
    AND (task NOT IN ('udp', 'sem') OR language IN (FROM shared) OR NOT EXISTS (FROM shared))
GROUP BY task, feature
ORDER BY task, importance DESC, feature;
