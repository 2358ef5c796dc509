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
SELECT encoding, head, relation FROM (
    SELECT 'orig' AS encoding, sentence, position, head, relation FROM tokens WHERE corpus = $corpus AND head IS NOT NULL
    UNION ALL
    SELECT encoding, sentence, position, head, relation
    FROM internal.word_columns JOIN (SELECT corpus, encoding, min(column_set) AS column_set FROM systems GROUP BY ALL) USING (corpus, column_set)
    WHERE corpus = $corpus AND encoding <> 'orig'
)
ORDER BY encoding, sentence, position;

-- name: example_details
-- The columns that describe a word and serve no analysis, such as an error's severity.
SELECT DISTINCT corpus, name, title FROM internal.column_uses JOIN corpora USING (corpus)
WHERE example <> 'tree' AND NOT is_shared AND kind = 'O' AND (use ->> 'cause') IS NULL AND NOT (use ->> 'sliced')::BOOLEAN AND (use ->> 'role') = 'other'
ORDER BY ALL;

-- name: columns_read
-- The columns of the view words that each condition reads, by DuckDB's own parser.
SELECT condition, list_sort(list_intersect(
    json_extract_string(json_serialize_sql('SELECT ' || condition), '$..column_names[*]'), known
)) AS names
FROM unnest($conditions::VARCHAR[]) AS given(condition), (SELECT list(column_name) AS known FROM (DESCRIBE words))
ORDER BY condition;

-- name: set_aside_features
-- Lists are slow to copy and to group, so a number stands for each distinct one.
CREATE OR REPLACE TEMPORARY TABLE feature_lists AS
SELECT min(word_type) AS "features#", features, list(word_type) AS word_types
FROM (SELECT word_type, list_sort(list(feature)) AS features FROM internal.features WHERE corpus = $corpus GROUP BY word_type)
GROUP BY features;

-- name: set_aside_departures
-- The columns with a # are for the browser. A prediction is NULL where it is gold's, and a loss unless it is continuous.
CREATE OR REPLACE TEMPORARY TABLE departures AS
SELECT "#system", sentence AS "#sentence", position AS "#position",
    is_error AS "#is_error", error_kind AS "#error_kind", forced_by AS "#forced_by",
    CASE WHEN is_error IS NULL THEN printf('%.4g', loss)::DOUBLE END AS "#loss",
    nullif(predicted_head, head) AS "#predicted_head",
    CASE WHEN head IS NULL THEN nullif(predicted_label, label) ELSE nullif(predicted_relation, relation) END AS "#predicted_label",
    nullif(predicted_upos, upos) AS "#predicted_upos",
    CASE WHEN is_error THEN nullif(predicted_feats, feats) END AS "#predicted_feats",
    "features#" /* further columns */
FROM words JOIN (
    SELECT system AS "#system", unnest(list_distinct([system, run_of])) AS "name#", seed AS "seed#" FROM systems WHERE corpus = $corpus
) ON system = "name#" AND seed IS NOT DISTINCT FROM "seed#"
JOIN (
    SELECT sentence, position, "features#"
    FROM tokens JOIN (SELECT unnest(word_types) AS word_type, "features#" FROM feature_lists) USING (word_type) WHERE corpus = $corpus
) USING (sentence, position)
WHERE corpus = $corpus AND (
    coalesce(is_error, loss IS NOT NULL) OR error_kind IS NOT NULL OR predicted_head <> head OR predicted_label <> label
    OR predicted_relation <> relation OR predicted_upos <> upos
)
ORDER BY "#system", sentence, position;

-- name: example_departures
SELECT COLUMNS('^#') FROM departures ORDER BY rowid;

-- name: departures_alike
-- The first group is a constant, for conditions that read no column.
SELECT "#rows" /* further columns */
FROM (SELECT "features#", features FROM feature_lists) JOIN (
    SELECT list(rowid - (SELECT min(rowid) FROM departures)) AS "#rows", any_value("features#") AS "features#" /* further groups */
    FROM departures GROUP BY "#system" IS NULL /* further groups */
) USING ("features#");

-- name: example_output_words
-- A form is NULL where it is gold's.
SELECT sentence, position, nullif(own.form, tokens.form) AS form, own.head, own.relation,
    CASE WHEN own.head = -1 THEN head_form END AS head_form
FROM internal.output_words AS own
LEFT JOIN (FROM tokens WHERE corpus = $corpus) AS tokens USING (corpus, sentence, position)
WHERE corpus = $corpus AND system = $system
ORDER BY sentence, ordinal;

-- name: example_sentence_errors
SELECT system, error_kind AS kind, list(sentence ORDER BY sentence) AS sentences,
    sum(loss) FILTER (NOT is_continuous)::INTEGER AS errors
FROM internal.outcomes JOIN corpora USING (corpus)
WHERE position IS NULL AND corpus = $corpus AND output_variant = '' GROUP BY system, kind ORDER BY system, kind;
