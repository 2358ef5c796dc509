-- Where format 1 keeps the rows of today's tables. A table that is not named here takes the rows of the table or view
-- of its own name, if there is one. Columns go by name: those that today's table lacks stay in format_1 alone.
-- The first release wrote fewer tables and columns as format 1, so of several queries for one name, the first that binds serves.
-- A view serves the queries after it.

-- view: old_outcomes
-- A column of the user's gives up the name loss.
SELECT * EXCLUDE (loss), loss AS own_loss FROM format_1.outcomes;

-- view: old_outcomes
FROM format_1.outcomes;

-- view: old_word_columns
SELECT * EXCLUDE (loss), loss AS own_loss FROM format_1.word_columns;

-- view: old_word_columns
FROM format_1.word_columns;

-- view: stored_outcomes
SELECT * EXCLUDE (is_error), is_error::DOUBLE AS loss, '' AS output_variant FROM old_outcomes
UNION ALL BY NAME
SELECT * EXCLUDE (is_error, variant), is_error::DOUBLE AS loss, variant AS output_variant FROM format_1.variant_outcomes
UNION ALL BY NAME
SELECT corpus, system, sentence, kind AS error_kind, errors AS loss, variant AS output_variant FROM format_1.sentence_errors;

-- view: stored_outcomes
SELECT corpus, system, sentence, position, predicted_head, predicted_relation, is_error IS NOT NULL AS in_budget,
    is_error::DOUBLE AS loss, '' AS output_variant
FROM format_1.systems JOIN format_1.tokens USING (corpus) LEFT JOIN format_1.labels USING (corpus, system, sentence, position);

-- view: stored_systems
SELECT * EXCLUDE (column_set), column_set FROM format_1.systems;

-- view: stored_systems
SELECT *, CASE WHEN parser IS NULL THEN 'given' ELSE 'parsers:' || encoding END AS column_set FROM format_1.systems;

-- view: stored_columns
FROM old_word_columns;

-- view: stored_columns
SELECT DISTINCT corpus, column_set, sentence, position FROM stored_systems JOIN format_1.tokens USING (corpus);

-- table: corpora
SELECT stored.*, unit, units, title AS headline_title, metrics.higher_is_better, item_title, items_title, sentence_title, sides, loss_unit, is_continuous
FROM format_1.corpora AS stored
JOIN tasks USING (task)
LEFT JOIN format_1.resampling USING (corpus)
JOIN format_1.corpus_metrics AS metrics ON metrics.corpus = stored.corpus AND metric = stored.headline
ORDER BY stored.rowid;

-- table: corpora
FROM format_1.corpora JOIN tasks USING (task) ORDER BY corpus;

-- table: systems
-- Format 1 has no rows for the mean over a parser's seeds, and its first seed has the name of the system.
SELECT *, errors / nullif(tokens, 0) AS mean_loss FROM stored_systems LEFT JOIN (
    SELECT corpus, parser, encoding, arg_min(system, seed) AS run_of FROM stored_systems GROUP BY ALL HAVING count(seed) > 1
) USING (corpus, parser, encoding)
ORDER BY corpus, system;

-- table: sentences
FROM format_1.sentences LEFT JOIN (
    SELECT corpus, sentence, string_agg(form, ' ' ORDER BY position) AS text FROM format_1.tokens GROUP BY ALL
) USING (corpus, sentence)
ORDER BY corpus, sentence;

-- table: tokens
FROM format_1.tokens LEFT JOIN (FROM format_1.trees WHERE encoding = 'orig') USING (corpus, sentence, position)
ORDER BY corpus, sentence, position;

-- table: outcomes
FROM stored_outcomes
ORDER BY corpus, system, output_variant, position IS NULL, sentence, position;

-- table: word_columns
SELECT * EXCLUDE (encoding) FROM (
    FROM stored_columns
    JOIN (SELECT DISTINCT corpus, column_set, encoding FROM stored_systems) USING (corpus, column_set)
    LEFT JOIN format_1.trees USING (corpus, encoding, sentence, position)
)
ORDER BY corpus, column_set, sentence, position;

-- table: column_uses
-- New questions are answered by today's definition of the budget, in which a user's numbers have no reference.
SELECT * REPLACE (
    CASE WHEN lower(name) = 'loss' THEN 'own_loss' ELSE name END AS name,
    CASE
        WHEN (use->>'cause') IS NULL THEN use
        WHEN (use->>'$.cause.name') = 'annotation' AND name = 'arc_share' THEN json_merge_patch(
            use, '{"cause": {"name": "rare_construction", "title": "constructions that are rare in training", "is_mediator": true}}'
        )::VARCHAR
        WHEN (use->>'$.cause.name') = 'unusual_use' THEN json_merge_patch(use, '{"cause": {"is_mediator": true}}')::VARCHAR
        WHEN (use->>'$.cause.name') = name AND (use->>'$.cause.title') = name THEN replace(use, '"reference_bin":0', '"reference_bin":null')
        ELSE use
    END AS use
)
FROM format_1.column_uses;

-- table: sentence_counts
SELECT * RENAME (variant AS output_variant) FROM format_1.sentence_counts;

-- table: scores
SELECT corpus, system, metric, value, correct, gold, predicted, title, higher_is_better, is_tracked
FROM (
    FROM format_1.system_scores UNION ALL BY NAME
    SELECT corpus, system, headline AS metric, 100 - 100 * errors / nullif(tokens, 0) AS value,
        tokens - errors AS correct, tokens AS gold, tokens AS predicted
    FROM format_1.systems JOIN format_1.corpora USING (corpus) WHERE headline = 'token_accuracy'
) JOIN format_1.corpus_metrics USING (corpus, metric)
ORDER BY corpus, system, ordinal;

-- table: scores
SELECT *, metric AS title, true AS higher_is_better FROM format_1.scores;

-- table: ranking
FROM format_1.seed_ranks UNION ALL BY NAME
SELECT *, 1 AS seeds FROM format_1.system_ranks WHERE corpus NOT IN (SELECT corpus FROM format_1.seed_ranks);

-- table: comparisons
FROM format_1.seed_pairs UNION ALL BY NAME
FROM format_1.system_pairs WHERE corpus NOT IN (SELECT corpus FROM format_1.seed_ranks);

-- table: study_ranking
SELECT *, 'all' AS scope FROM format_1.macro_ranking UNION ALL SELECT *, 'shared' FROM format_1.shared_ranking;

-- table: study_ranking
SELECT *, 'all' AS scope FROM format_1.macro_ranking;

-- table: study_comparisons
SELECT *, 'all' AS scope FROM format_1.macro_comparisons UNION ALL SELECT *, 'shared' FROM format_1.shared_comparisons;

-- table: study_comparisons
SELECT *, 'all' AS scope FROM format_1.macro_comparisons;

-- table: budget
SELECT *, COLUMNS('(.*)_without_tags') AS '\1_with_indirect', 1 AS definition
FROM format_1.budget_lines JOIN format_1.budget_totals USING (corpus, system) WHERE kind <> 'measured' ORDER BY corpus, system, ordinal;

-- table: measurements
SELECT corpus, system, 'gold_tags' AS name, cause, kind, points, low, high, 'gold tags' AS title, cause AS budget_lines,
    'The output from gold tags, against the one from the system''s own.' AS method
FROM format_1.budget_lines WHERE kind = 'measured' ORDER BY corpus, system;

-- table: budget_gaps
SELECT *, 1 AS definition FROM format_1.budget_gaps;

-- table: confusions
SELECT * RENAME (relation AS label, predicted_relation AS predicted_label) FROM format_1.system_confusions;
