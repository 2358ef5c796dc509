-- Outputs set against each other.

-- name: standings
SELECT corpus, system, standings.score, place, rank, worst_rank, seeds, seed_sd, encoding,
    difference AS behind, low AS behind_low, high AS behind_high, p_adjusted
FROM standings
JOIN systems USING (corpus, system)
JOIN (SELECT corpus, first(system ORDER BY place, system) AS other FROM standings GROUP BY corpus) AS best USING (corpus)
LEFT JOIN standing_pairs USING (corpus, system, other)
ORDER BY corpus, place, system;

-- name: pairs
SELECT corpus, system, other, difference, low AS difference_low, high AS difference_high, p_value, p_adjusted
FROM standing_pairs
JOIN (SELECT corpus, system, place FROM standings) AS own USING (corpus, system)
JOIN (SELECT corpus, system AS other, place FROM standings) AS rival USING (corpus, other)
WHERE corpus = $corpus AND (own.place, system) < (rival.place, other)
ORDER BY own.place, system, rival.place, other;

-- name: differing_slices
SELECT * EXCLUDE (slice) RENAME (baseline_error_rate AS other_error_rate, difference AS gap, difference_elsewhere AS gap_elsewhere),
    coalesce(description, slice) AS slice
FROM differing_slices WHERE corpus = $corpus ORDER BY rank, q_value, system;

-- name: hard_words
WITH hardest AS (
    SELECT sentence, position, form AS word, upos, head, relation AS label, systems AS outputs, wrong AS wrong_outputs,
        consensus_head, consensus_relation, CASE WHEN head IS NOT NULL THEN consensus END AS consensus, count(*) OVER () AS total
    FROM hard_tokens
    WHERE corpus = $corpus
    ORDER BY hard_tokens.consensus DESC, wrong DESC, sentence, position
    LIMIT 50
), examples AS (
    -- For a parser, an output that chose the commonest wrong arc.
    SELECT sentence, position, first(system ORDER BY
        (predicted_head, predicted_label) IS DISTINCT FROM (consensus_head, consensus_relation), system
    ) AS example
    FROM internal.outcomes JOIN hardest USING (sentence, position) JOIN systems USING (corpus, system)
    WHERE corpus = $corpus AND loss > 0 AND output_variant = '' AND encoding = 'orig'
    GROUP BY sentence, position
)
FROM hardest LEFT JOIN examples USING (sentence, position)
ORDER BY consensus DESC, wrong_outputs DESC, sentence, position;

-- name: macro_ranking
WITH titles AS (
    SELECT DISTINCT task, headline AS metric, headline_title AS title FROM corpora
), ranked AS (
    FROM study_ranking JOIN titles USING (task, metric)
)
SELECT scope, task, title AS metric, system, score AS macro_score, place, rank, worst_rank, corpora, missing,
    difference AS behind, low AS behind_low, high AS behind_high, p_adjusted
FROM ranked
JOIN (SELECT scope, task, first(system ORDER BY place, system) AS other FROM ranked GROUP BY scope, task) USING (scope, task)
LEFT JOIN study_comparisons USING (scope, task, metric, system, other)
ORDER BY task, scope, place, system;

-- name: recurring_slices
WITH judged AS (
    SELECT task, language, corpus, system, count(*) OVER (PARTITION BY task, language) AS outputs
    FROM error_rates WHERE encoding = 'orig'
), weak AS (
    SELECT task, language, coalesce(description, slice) AS slice, median(lift) AS lift
    FROM judged JOIN slices USING (task, language, corpus, system)
    GROUP BY task, language, coalesce(description, slice)
    HAVING 2 * count(*) > any_value(outputs)
)
SELECT task, slice, count(*) AS weak_languages,
    (SELECT count(DISTINCT language) FROM judged WHERE judged.task = weak.task) AS languages,
    median(lift) AS median_lift, min(lift) AS lowest_lift, max(lift) AS highest_lift
FROM weak
GROUP BY task, slice
HAVING weak_languages > 1
ORDER BY task, weak_languages DESC, median_lift DESC, slice;
