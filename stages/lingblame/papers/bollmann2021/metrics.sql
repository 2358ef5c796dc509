-- What DVC shows of this study: figures for metrics.json, and the rows of each file in reports/plots.

-- metrics: classifier
SELECT corpus, system, metric, round(value, 4) FROM morphology_gain UNPIVOT (value FOR metric IN (f1_full, delta_f1));

-- plot: importance
WITH means AS (
    SELECT task, category, avg(importance) AS importance, avg(floor) AS floor
    FROM importance WHERE encoding = 'orig' AND importance IS NOT NULL GROUP BY ALL
)
SELECT task || ' ' || category AS category, round(importance, 4) AS importance,
    round(floor, 4) AS floor, round(importance - floor, 4) AS above_floor
FROM means
QUALIFY row_number() OVER (PARTITION BY task ORDER BY importance DESC, category) <= 10
ORDER BY ALL;

-- plot: f1
SELECT corpus, system, round(error_rate, 4) AS error_rate, round(f1_full, 4) AS f1
FROM morphology_gain WHERE f1_full IS NOT NULL ORDER BY ALL;

-- plot: delta_f1
SELECT task || ' ' || language_name AS language, round(avg(delta_f1), 4) AS delta_f1
FROM morphology_gain JOIN corpora USING (task, corpus)
WHERE encoding = 'orig' AND delta_f1 IS NOT NULL GROUP BY task, corpora.language, language_name ORDER BY ALL;
