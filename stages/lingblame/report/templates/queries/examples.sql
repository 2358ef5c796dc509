-- What the browser needs to find and draw the sentences of a corpus.

-- name: example_sentences
SELECT list(sent_id ORDER BY sentence) AS ids, list(coalesce(words, 0) ORDER BY sentence) AS lengths
FROM sentences
LEFT JOIN (SELECT sentence, count(*) AS words FROM tokens WHERE corpus = $corpus GROUP BY sentence) USING (sentence)
WHERE corpus = $corpus;

-- name: example_words
SELECT list(word_type ORDER BY sentence, position) AS types FROM tokens WHERE corpus = $corpus;

-- name: example_types
SELECT list(word_type ORDER BY word_type) AS types, list(form ORDER BY word_type) AS forms,
    list(upos ORDER BY word_type) AS tags, list(feats ORDER BY word_type) AS feats
FROM (SELECT DISTINCT word_type, form, upos, feats FROM tokens WHERE corpus = $corpus);

-- name: example_features
SELECT feature, list_sort(list(word_type)) AS types
FROM features WHERE corpus = $corpus GROUP BY feature ORDER BY feature;

-- name: example_trees
SELECT encoding, list(head ORDER BY sentence, position) AS heads, list(relation ORDER BY sentence, position) AS relations
FROM trees WHERE corpus = $corpus GROUP BY encoding ORDER BY encoding;

-- name: example_outputs
WITH words AS MATERIALIZED (
    SELECT sentence, position, (row_number() OVER (ORDER BY sentence, position) - 1)::INTEGER AS word
    FROM tokens WHERE corpus = $corpus
)
SELECT system, encoding, labelled, wrong, heads, relations
FROM systems LEFT JOIN (
    SELECT system, list(word) AS labelled, list(word) FILTER (is_error) AS wrong,
        list(predicted_head) FILTER (is_error) AS heads, list(predicted_relation) FILTER (is_error) AS relations
    FROM labels JOIN words USING (sentence, position) WHERE corpus = $corpus GROUP BY system
) USING (system)
WHERE corpus = $corpus
ORDER BY system;
