-- Each query has a name, and ends at a semicolon that ends a line. One with $corpus runs for each corpus.

-- name: set_up
-- Sorts encodings as the paper does: orig, the single conversions, and then their combinations.
CREATE OR REPLACE TEMPORARY MACRO encoding_order(name) AS
    (coalesce(list_position(['orig', 'cop', 'prep', 'coord'], name), 5), length(name), name)
; CREATE OR REPLACE TEMPORARY VIEW headlines AS
SELECT corpus, headline AS metric, headline_title AS title, higher_is_better FROM corpora
; CREATE OR REPLACE TEMPORARY VIEW standings AS FROM ranking SEMI JOIN headlines USING (corpus, metric)
; CREATE OR REPLACE TEMPORARY VIEW outputs AS
SELECT corpus, system, corpora.task, systems.parser, systems.encoding, systems.seed, place, seeds, runs, run_of,
    coalesce(run_of <> system, false) AS is_run,
    -- The output whose words a system's examples show.
    coalesce((SELECT arg_min(own.system, own.seed) FROM systems AS own WHERE own.corpus = systems.corpus AND own.run_of = systems.system), system) AS first_run,
    -- An output in another encoding is scored against other gold, so it does not stand for the corpus.
    row_number() OVER (PARTITION BY corpus ORDER BY encoding <> 'orig', place, seed NULLS FIRST, system) = 1 AS is_best,
    tokens, errors, unaligned, mean_loss AS error_rate,
    rate.low AS error_rate_low, rate.high AS error_rate_high, rate.reason AS interval_reason, corpora.unit,
    headline_title AS metric, score, score_low, score_high,
    (
        SELECT CASE WHEN count(*) > 0 THEN coalesce(printf('%.1f points at stake', max(points)), 'see its page') END
        FROM notes WHERE undermines AND (notes.corpus, notes.system) = (systems.corpus, systems.system)
    ) AS warning,
    row_number() OVER (
        ORDER BY corpus, encoding_order(encoding), CASE WHEN higher_is_better THEN -score ELSE score END, mean_loss, system
    ) AS "order"
FROM systems JOIN corpora USING (corpus)
LEFT JOIN (SELECT corpus, system, metric AS headline, value AS score FROM scores) USING (corpus, system, headline)
LEFT JOIN (SELECT corpus, system, place, seeds FROM standings) USING (corpus, system)
LEFT JOIN (FROM intervals WHERE statistic = 'error_rate') AS rate USING (corpus, system)
LEFT JOIN (
    SELECT corpus, system, statistic AS headline, low AS score_low, high AS score_high FROM intervals
    -- A task without a metric of its own is scored by the share of right words.
    UNION ALL SELECT corpus, system, 'token_accuracy', 100 - 100 * high, 100 - 100 * low FROM intervals WHERE statistic = 'error_rate'
) USING (corpus, system, headline);

-- name: corpora
-- The task with the most corpora comes first.
SELECT corpora.*, headline_title AS metric,
    (SELECT count(*) FROM systems WHERE systems.corpus = corpora.corpus AND runs IS NULL) AS outputs,
    -- Not so where a word stands for an entity, and the other words are judged too.
    corpus NOT IN (
        SELECT corpus FROM internal.outcomes WHERE NOT in_budget AND loss IS NOT NULL AND position IS NOT NULL
    ) AS words_are_items
FROM corpora
ORDER BY count(*) OVER (PARTITION BY task) DESC, task, corpus;

-- name: outputs
FROM outputs ORDER BY "order";

-- name: notes
FROM notes ORDER BY points DESC NULLS LAST, corpus, rowid;

-- name: failures
FROM failures ORDER BY ALL;

-- name: sources
FROM sources ORDER BY corpus, role, system, rowid;

-- name: parameters
FROM parameters ORDER BY ALL;

-- name: versions
FROM versions ORDER BY ALL;

-- name: findings
-- A subject heads the examples. It holds no figure, since an address may outlive its report.
SELECT findings.*, coalesce(title, description, findings.topic) AS subject
FROM findings
LEFT JOIN (
    SELECT corpus, cause AS topic, min(title) AS title FROM (FROM budget UNION ALL BY NAME FROM budget_gaps) WHERE corpus = $corpus GROUP BY ALL
) AS causes ON (causes.corpus, causes.topic) = (findings.corpus, findings.topic) AND kind IN ('budget', 'gap')
LEFT JOIN (
    SELECT slice, min(description) AS description FROM (FROM slices UNION ALL BY NAME FROM differing_slices) WHERE corpus = $corpus GROUP BY ALL
) ON slice = findings.topic AND kind IN ('slice', 'comparison')
WHERE findings.corpus = $corpus ORDER BY system NULLS FIRST, rank;

-- name: study_findings
FROM findings WHERE corpus IS NULL
ORDER BY (SELECT count(*) FROM corpora WHERE corpora.task = findings.task) DESC, task, rank;

-- name: comments
SELECT table_name, column_name, comment FROM duckdb_columns() WHERE database_name = current_database();
