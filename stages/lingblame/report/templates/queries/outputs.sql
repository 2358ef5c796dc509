-- The diagnosis of each output of a corpus, and outputs set against each other.

-- name: scores
SELECT corpus, system, metric, title, is_tracked, scores.value, low, high, correct, gold, predicted,
    CASE WHEN scores.value IS NULL THEN 'there is nothing to score' ELSE reason END AS reason
FROM scores LEFT JOIN (SELECT statistic AS metric, * FROM intervals) USING (corpus, system, metric)
WHERE corpus = $corpus
ORDER BY system, scores.rowid;

-- name: item_counts
SELECT system, count(*) FILTER (in_budget AND position IS NOT NULL) AS items
FROM internal.outcomes WHERE corpus = $corpus AND output_variant = '' GROUP BY system ORDER BY system;

-- name: budget
FROM budget WHERE corpus = $corpus ORDER BY system, ordinal;

-- name: levels
SELECT budget_levels.*, coalesce(title, cause) AS title
FROM budget_levels LEFT JOIN (FROM budget WHERE kind = 'estimated') USING (corpus, system, cause)
WHERE corpus = $corpus ORDER BY system, budget_levels.ordinal;

-- name: losses
FROM losses WHERE corpus = $corpus ORDER BY system, "by" <> 'kind', "by", points DESC, value;

-- name: hypotheses
FROM hypotheses WHERE corpus = $corpus ORDER BY system, name;

-- name: top_causes
SELECT corpus, system, title, points, "where"
FROM budget
WHERE (kind = 'counted' OR (kind = 'estimated' AND p_value <= 0.05)) AND points > 0
QUALIFY row_number() OVER (PARTITION BY corpus, system ORDER BY points DESC, ordinal) = 1;

-- name: slices
SELECT * REPLACE (coalesce(description, slice) AS description) FROM slices WHERE corpus = $corpus ORDER BY system, rank;

-- name: breakdowns
FROM breakdowns
WHERE corpus = $corpus
ORDER BY system, dimension <> 'all', dimension,
    CASE WHEN dimension IN ('relation', 'label', 'upos') THEN -coalesce(errors, tokens * error_rate) ELSE ordinal END, value;

-- name: confusions
FROM confusions WHERE corpus = $corpus AND errors > 0 ORDER BY system, errors DESC, label, predicted_label;

-- name: substitutions
-- Where labels are words, which are too many for the table confusions.
SELECT corpus, system, label, predicted_label, count(*) AS errors
FROM internal.outcomes ANTI JOIN confusions USING (corpus)
WHERE corpus = $corpus AND output_variant = '' AND loss = 1 AND label <> predicted_label
GROUP BY corpus, system, label, predicted_label HAVING errors > 1
QUALIFY row_number() OVER (PARTITION BY system ORDER BY errors DESC, label, predicted_label) <= 30
ORDER BY system, errors DESC, label, predicted_label;

-- name: feature_confusions
-- A tree is not wrong for its features, so there these pairs have no errors of their own to show.
SELECT feature_confusions.* FROM feature_confusions JOIN corpora USING (corpus)
WHERE corpus = $corpus AND example <> 'tree'
ORDER BY system, tokens DESC, category, value, predicted_value;

-- name: gaps
FROM budget_gaps WHERE corpus = $corpus ORDER BY system, other, ordinal;

-- name: standings
SELECT corpus, system, standings.score, place, rank, worst_rank, seeds, seed_sd, encoding, warning, difference, low, high, p_adjusted
FROM standings
JOIN (SELECT corpus, system, encoding, warning FROM outputs) USING (corpus, system)
JOIN (SELECT corpus, first(system ORDER BY place, system) AS other FROM standings GROUP BY corpus) AS best USING (corpus)
LEFT JOIN (FROM comparisons SEMI JOIN headlines USING (corpus, metric)) USING (corpus, system, other)
ORDER BY corpus, place, system;

-- name: differing_slices
SELECT * REPLACE (coalesce(description, slice) AS description)
FROM differing_slices WHERE corpus = $corpus ORDER BY rank, q_value, system;

-- name: hard_words
WITH hardest AS (
    SELECT * REPLACE (CASE WHEN head IS NOT NULL THEN consensus END AS consensus, left(form, 80) || repeat('…', (length(form) > 80)::INTEGER) AS form), count(*) OVER () AS total
    FROM hard_tokens
    WHERE corpus = $corpus
    ORDER BY hard_tokens.consensus DESC, wrong DESC, sentence, position
    LIMIT 50
), examples AS (
    -- For a parser, an output that chose the commonest wrong arc.
    SELECT sentence, position, first(system ORDER BY
        (predicted_head, predicted_label) IS DISTINCT FROM (consensus_head, consensus_relation), system
    ) AS example
    FROM internal.outcomes JOIN hardest USING (corpus, sentence, position) JOIN systems USING (corpus, system)
    WHERE corpus = $corpus AND loss > 0 AND output_variant = '' AND encoding = 'orig'
    GROUP BY sentence, position
)
FROM hardest LEFT JOIN examples USING (sentence, position)
ORDER BY consensus DESC, wrong DESC, sentence, position;

-- name: study_ranking
-- Where more than a tenth of the scores are missing, a mean over all corpora would rank by who took part.
WITH scopes AS (
    SELECT *, sum(missing) OVER (PARTITION BY task) / sum(corpora) FILTER (scope = 'all') OVER (PARTITION BY task) AS absent
    FROM study_ranking
    JOIN (SELECT task, headline AS metric, min(corpus) AS first_corpus FROM corpora GROUP BY ALL) USING (task, metric)
), ranked AS (
    FROM scopes QUALIFY scope = CASE WHEN absent > 0.1 THEN max(scope) OVER (PARTITION BY task) ELSE 'all' END
)
SELECT ranked.*, difference, low, high, p_adjusted
FROM ranked
JOIN (SELECT task, first(system ORDER BY place, system) AS other FROM ranked GROUP BY task) USING (task)
LEFT JOIN study_comparisons USING (scope, task, metric, system, other)
ORDER BY task, place, system;
