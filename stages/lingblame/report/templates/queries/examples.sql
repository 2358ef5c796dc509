-- What the browser needs to find and draw the sentences of a corpus.

-- name: example_sentences
SELECT sent_id AS id, source FROM sentences WHERE corpus = $corpus ORDER BY sentence;

-- name: example_words
SELECT sentence, form, nullif(upos, '_') AS upos, nullif(feats, '_') AS feats
FROM tokens WHERE corpus = $corpus ORDER BY sentence, position;

-- name: example_labels
SELECT label
FROM tokens LEFT JOIN (
    SELECT sentence, position, min(label) AS label FROM outcomes WHERE corpus = $corpus GROUP BY sentence, position
) USING (sentence, position)
WHERE corpus = $corpus
ORDER BY sentence, position;

-- name: example_trees
SELECT encoding, head, relation FROM trees WHERE corpus = $corpus ORDER BY encoding, sentence, position;

-- name: example_details
-- The columns that describe a word and serve no analysis, such as an error's severity.
SELECT DISTINCT corpus, name, title FROM column_uses JOIN corpora USING (corpus)
WHERE example <> 'tree' AND NOT is_shared AND kind = 'O' AND (use ->> 'cause') IS NULL AND NOT (use ->> 'sliced')::BOOLEAN AND (use ->> 'role') = 'other'
ORDER BY ALL;

-- name: example_departures
-- A prediction is NULL where it is gold's.
SELECT system, sentence, position, is_error, error_kind, forced_by,
    nullif(predicted_head, head) AS predicted_head,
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
SELECT CASE WHEN ordinal = 1 THEN system END AS system, CASE WHEN ordinal = 1 THEN sentence END AS sentence,
    nullif(own.form, tokens.form) AS form, position - ordinal AS shift, own.head, own.relation,
    CASE WHEN own.head = -1 THEN head_form END AS head_form
FROM output_words AS own LEFT JOIN tokens USING (corpus, sentence, position)
WHERE corpus = $corpus
ORDER BY own.system, own.sentence, ordinal;

-- name: example_sentence_errors
SELECT system, kind, list(sentence ORDER BY sentence) AS sentences, sum(errors)::INTEGER AS errors
FROM sentence_errors WHERE corpus = $corpus AND variant = '' GROUP BY system, kind ORDER BY system, kind;
