-- Where the points go.

-- name: budget
SELECT *, title AS cause_title, kind AS line_kind, p_value AS p_adjusted,
    points AS cost, low AS cost_low, high AS cost_high, points_without_tags AS cost_without_tags,
    low_without_tags AS cost_without_tags_low, high_without_tags AS cost_without_tags_high
FROM budget WHERE corpus = $corpus ORDER BY system, ordinal;

-- name: levels
SELECT budget_levels.*, budget_levels.points AS cost, coalesce(title, cause) AS cause_title
FROM budget_levels LEFT JOIN (FROM budget WHERE kind = 'estimated') USING (corpus, system, cause)
WHERE corpus = $corpus ORDER BY system, budget_levels.ordinal;

-- name: losses
SELECT * RENAME (title AS dimension, value AS "group", points AS cost) FROM losses
WHERE corpus = $corpus ORDER BY system, "by" <> 'kind', "by", cost DESC, "group";

-- name: gaps
SELECT *, title AS cause_title, p_value AS p_adjusted, points AS cost, low AS cost_low, high AS cost_high
FROM budget_gaps WHERE corpus = $corpus ORDER BY system, other, ordinal;

-- name: hypotheses
SELECT *, name AS hypothesis, "where" AS condition, p_value AS p_adjusted, other_error_rate AS other_words_rate,
    points AS cost, low AS cost_low, high AS cost_high
FROM hypotheses WHERE corpus = $corpus ORDER BY system, name;

-- name: top_causes
SELECT corpus, system, title AS top_cause, points AS cost, "where"
FROM budget
WHERE (kind = 'counted' OR (kind = 'estimated' AND p_value <= 0.05)) AND points > 0
QUALIFY row_number() OVER (PARTITION BY corpus, system ORDER BY points DESC, ordinal) = 1;
