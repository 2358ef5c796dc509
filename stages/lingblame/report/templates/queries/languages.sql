-- The errors study across corpora, over outputs in the encoding orig.

-- name: languages
SELECT task, language, language_name, outputs, error_rate AS mean_error_rate, mfe, f1_full, delta_f1, median_delta_f1,
    spread.* EXCLUDE (task, language)
FROM language_summary JOIN (
    SELECT task, language, min(corpus) AS corpus, min(delta_f1) AS lowest, max(delta_f1) AS highest,
        quantile_cont(delta_f1, 0.25) AS lower_quartile, quantile_cont(delta_f1, 0.75) AS upper_quartile,
        avg(corrected_gain) AS corrected_gain, avg(gain_beyond_pos) AS gain_beyond_pos,
        if(count(f1_full) = 0, min(reason), NULL) AS reason
    FROM morphology_gain WHERE encoding = 'orig' GROUP BY task, language
) AS spread USING (task, language)
ORDER BY task_order(task), language_name, language;

-- name: correlations
SELECT task, x, y, unit, n AS points, r, p AS p_value, reason FROM correlations ORDER BY task_order(task), unit, x, y;

-- name: gain_correlations
SELECT * RENAME (low AS r_low, high AS r_high),
    CASE WHEN languages < 5 THEN 'fewer than 5 languages' WHEN r IS NULL THEN 'a variable is constant' END AS reason
FROM gain_correlations
ORDER BY task_order(task), learner, measure DESC, control, corrected;

-- name: importance_by_task
-- The view of this name, with the floor and the quartiles.
SELECT task, category, avg(importance) AS importance, avg(floor) AS floor, avg(importance - floor) AS above_floor,
    count(*) AS outputs, count(DISTINCT language) AS languages,
    quantile_cont(importance, 0.05) AS lower_tail, quantile_cont(importance, 0.25) AS lower_quartile,
    quantile_cont(importance, 0.75) AS upper_quartile, quantile_cont(importance, 0.95) AS upper_tail,
    median(importance) AS median, median(floor) AS median_floor
FROM main.importance
WHERE encoding = 'orig' AND importance IS NOT NULL
GROUP BY task, category
ORDER BY task_order(task), importance DESC, category;

-- name: pos_importance_by_task
-- The view of this name, with the floor.
WITH shared AS (
    SELECT language FROM corpora WHERE task IN ('udp', 'sem') GROUP BY language HAVING count(DISTINCT task) = 2
)
SELECT task, upos, avg(importance) AS importance, avg(floor) AS floor, avg(importance - floor) AS above_floor,
    count(*) AS outputs, count(DISTINCT language) AS languages
FROM pos_importance
WHERE encoding = 'orig' AND importance IS NOT NULL
    AND (task NOT IN ('udp', 'sem') OR language IN (FROM shared) OR NOT EXISTS (FROM shared))
GROUP BY task, upos
ORDER BY task_order(task), importance DESC, upos;

-- name: importance_by_language
SELECT task, language_name, category, avg(importance) AS importance, avg(floor) AS floor,
    avg(importance - floor) AS above_floor, count(*) AS outputs
FROM main.importance JOIN corpora USING (task, corpus, language)
WHERE encoding = 'orig' AND importance IS NOT NULL AND floor IS NOT NULL
GROUP BY task, language, language_name, category
ORDER BY task_order(task), language_name, language, category;

-- name: recurring_slices
WITH judged AS (
    SELECT task, language, corpus, system, count(*) OVER (PARTITION BY task, language) AS outputs
    FROM error_rates WHERE encoding = 'orig'
), weak AS (
    SELECT task, language, slice, median(lift) AS lift
    FROM judged JOIN system_slices USING (corpus, system)
    GROUP BY task, language, slice
    HAVING 2 * count(*) > any_value(outputs)
)
SELECT task, slice, count(*) AS weak_languages,
    (SELECT count(DISTINCT language) FROM judged WHERE judged.task = weak.task) AS languages,
    median(lift) AS median_lift, min(lift) AS lowest_lift, max(lift) AS highest_lift
FROM weak
GROUP BY task, slice
HAVING weak_languages > 1
ORDER BY task_order(task), weak_languages DESC, median_lift DESC, slice;
