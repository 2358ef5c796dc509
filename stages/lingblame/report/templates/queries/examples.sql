-- What the browser needs to find and draw the sentences of a corpus.

-- name: example_sentences
SELECT sent_id AS id, source FROM sentences WHERE corpus = $corpus ORDER BY sentence;

-- name: example_words
SELECT sentence, form, nullif(upos, '_') AS upos, nullif(feats, '_') AS feats
FROM tokens WHERE corpus = $corpus ORDER BY sentence, position;

-- name: example_labels
SELECT label
FROM tokens LEFT JOIN (
    SELECT sentence, position, min(label) AS label FROM internal.outcomes WHERE corpus = $corpus AND output_variant = '' GROUP BY sentence, position
) USING (sentence, position)
WHERE corpus = $corpus
ORDER BY sentence, position;

-- name: example_trees
SELECT encoding, coded_head(head, position) AS head_code, relation
FROM gold_trees WHERE corpus = $corpus ORDER BY encoding, sentence, position;

-- name: example_details
-- The columns that describe a word and serve no analysis, such as an error's severity.
SELECT DISTINCT corpus, name, title FROM internal.column_uses JOIN corpora USING (corpus)
WHERE example <> 'tree' AND NOT is_shared AND kind = 'O' AND (use ->> 'cause') IS NULL AND NOT (use ->> 'sliced')::BOOLEAN AND (use ->> 'role') = 'other'
ORDER BY ALL;

-- name: example_departures
-- A prediction is NULL where it is gold's.
SELECT system, sentence, position, is_error, error_kind, forced_by,
    CASE WHEN predicted_head <> head THEN coded_head(predicted_head, position) END AS head_code,
    CASE WHEN head IS NULL THEN nullif(predicted_label, label) ELSE nullif(predicted_relation, relation) END AS predicted_label,
    nullif(predicted_upos, upos) AS predicted_upos,
    CASE WHEN is_error THEN nullif(predicted_feats, feats) END AS predicted_feats
    /* further columns */
FROM words
WHERE words.corpus = $corpus AND (
    words.is_error OR words.error_kind IS NOT NULL OR words.predicted_head <> head OR words.predicted_label <> label
    OR words.predicted_relation <> relation OR words.predicted_upos <> upos
);

-- name: example_output_words
-- What an output's word shares with its gold word is NULL, and so are its place and sentence after the first.
-- A head is shared if it is as far away as gold's.
SELECT CASE WHEN ordinal = 1 THEN system END AS system, CASE WHEN ordinal = 1 THEN sentence END AS sentence,
    nullif(own.form, tokens.form) AS form, position - ordinal AS shift, nullif(own.relation, gold.relation) AS relation,
    CASE
        WHEN own.head <= 0 OR own.head - ordinal IS DISTINCT FROM gold.head - position THEN coded_head(own.head, ordinal)
    END AS head_code,
    CASE WHEN own.head = -1 THEN head_form END AS head_form
FROM internal.output_words AS own
LEFT JOIN (FROM tokens WHERE corpus = $corpus) AS tokens USING (corpus, sentence, position)
LEFT JOIN (FROM gold_trees WHERE corpus = $corpus AND encoding = 'orig') AS gold USING (corpus, sentence, position)
WHERE corpus = $corpus
ORDER BY own.system, own.sentence, ordinal;

-- name: example_sentence_errors
SELECT system, error_kind AS kind, list(sentence ORDER BY sentence) AS sentences, sum(loss)::INTEGER AS errors
FROM internal.outcomes WHERE position IS NULL AND corpus = $corpus AND output_variant = '' GROUP BY system, kind ORDER BY system, kind;

-- name: word_columns
-- The columns of the view words, and whether outputs that share their gold columns can differ in each.
SELECT column_name AS name,
    name = 'is_error' OR name IN (SELECT column_name FROM (DESCRIBE internal.outcomes) UNION SELECT column_name FROM (DESCRIBE systems))
        AND name NOT IN ('sentence', 'position') AS is_own
FROM (DESCRIBE words);

-- name: gold_systems
-- One output for each set of gold columns, or all outputs where each has its own words.
SELECT corpus, min(system) AS system FROM systems GROUP BY corpus, column_set
UNION SELECT corpus, written_by FROM sentences WHERE written_by IS NOT NULL
ORDER BY ALL;

-- name: set_aside_gold
CREATE OR REPLACE TEMPORARY TABLE gold_words AS
SELECT row_number() OVER () - 1 AS "#row", system, sentence, position /* further columns */
FROM words WHERE corpus = $corpus AND list_contains($systems, system);

-- name: gold_places
SELECT system, sentence, position FROM gold_words ORDER BY "#row";

-- name: gold_rows
SELECT "#row" AS "#rows" /* further columns */ FROM gold_words;

-- name: gold_groups
SELECT list("#row") AS "#rows" /* further columns */ FROM gold_words GROUP BY /* grouping columns */;
