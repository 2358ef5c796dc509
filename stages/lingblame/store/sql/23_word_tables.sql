-- What each output made of each gold word. A task or a family of features may add columns, which column_uses lists.
-- The key is (corpus, system, sentence, position).
CREATE TABLE outcomes (
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    system VARCHAR NOT NULL, -- The name of the system.
    sentence INTEGER NOT NULL, -- The number of the sentence in the corpus, from 1.
    position INTEGER NOT NULL, -- The word's ID in the sentence, from 1.
    is_error BOOLEAN, -- Whether the system is wrong on this word. NULL if the word is not judged, or was tokenised otherwise.
    in_budget BOOLEAN NOT NULL, -- Whether the word is one of the items that the error budget divides.
    error_kind VARCHAR, -- How the word is wrong, such as wrong head; NULL if it is right.
    forced_by VARCHAR, -- What left the word no way to be right, such as segmentation.
    label VARCHAR, -- The gold label as it is judged, such as a relation or an entity's tag.
    predicted_label VARCHAR, -- The system's, spelt like label.
    predicted_head INTEGER, -- The gold position of the predicted head; 0 for the root; -1 if it has no counterpart in the gold sentence.
    predicted_relation VARCHAR, -- The predicted relation, with any subtype.
    predicted_lemma VARCHAR, -- The system's own lemma.
    predicted_upos VARCHAR, -- The system's own part of speech.
    predicted_feats VARCHAR -- The system's own morphological features.
);

-- As outcomes, for another version of an output. The key is (corpus, system, variant, sentence, position).
CREATE TABLE variant_outcomes (
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    system VARCHAR NOT NULL, -- The name of the system.
    variant VARCHAR NOT NULL, -- restored (converted back to the original encoding) or gold_tags (made from gold tags).
    sentence INTEGER NOT NULL, -- The number of the sentence in the corpus, from 1.
    position INTEGER NOT NULL, -- The word's ID in the sentence, from 1.
    is_error BOOLEAN, -- As in outcomes.
    in_budget BOOLEAN NOT NULL, -- As in outcomes.
    error_kind VARCHAR, -- As in outcomes.
    forced_by VARCHAR, -- As in outcomes.
    label VARCHAR, -- As in outcomes.
    predicted_label VARCHAR, -- As in outcomes.
    predicted_head INTEGER, -- As in outcomes.
    predicted_relation VARCHAR, -- As in outcomes.
    predicted_lemma VARCHAR, -- As in outcomes.
    predicted_upos VARCHAR, -- As in outcomes.
    predicted_feats VARCHAR -- As in outcomes.
);

-- The features of each token that several outputs share; column_uses lists them.
-- The key is (corpus, column_set, sentence, position).
CREATE TABLE word_columns (
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    column_set VARCHAR NOT NULL, -- As in systems.
    sentence INTEGER NOT NULL, -- The number of the sentence in the corpus, from 1.
    position INTEGER NOT NULL, -- The word's ID in the sentence, from 1.
    seen BOOLEAN, -- Whether the form occurs in the system's training data; NULL if those are not given.
    subwords BIGINT -- The pieces that the tokenizer cuts the form into; NULL if none is given.
);

-- The columns of the view words that depend on the task, the inputs and the user.
CREATE TABLE column_uses (
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    system VARCHAR NOT NULL, -- The name of the system.
    name VARCHAR NOT NULL, -- The name of the column.
    title VARCHAR NOT NULL, -- What it holds.
    is_shared BOOLEAN NOT NULL, -- Whether it is kept in word_columns, and not in outcomes.
    kind VARCHAR NOT NULL, -- b (boolean), i (integer), f (real) or O (text).
    use VARCHAR NOT NULL -- Which analyses take it, as JSON.
);

-- An output's own words, in the gold sentences where they differ from gold's. The key is (corpus, system, sentence, ordinal).
CREATE TABLE output_words (
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    system VARCHAR NOT NULL, -- The name of the system.
    sentence INTEGER NOT NULL, -- The gold sentence that the word falls into, from 1.
    ordinal INTEGER NOT NULL, -- Its place among the output's words there, from 1.
    form VARCHAR NOT NULL, -- The word as the system wrote it.
    position INTEGER, -- The position of its gold word; NULL if it has none.
    head INTEGER, -- The ordinal of its head; 0 for the root; -1 if the head falls into another gold sentence.
    head_form VARCHAR, -- The form of its head.
    relation VARCHAR -- Its relation, with any subtype.
);

-- Errors that belong to no gold word, such as insertions.
CREATE TABLE sentence_errors (
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    system VARCHAR NOT NULL, -- The name of the system.
    variant VARCHAR NOT NULL, -- Empty for the output itself; otherwise as in variant_outcomes.
    kind VARCHAR NOT NULL, -- The kind of error.
    sentence INTEGER NOT NULL, -- The number of the sentence in the corpus, from 1.
    errors INTEGER NOT NULL -- How many it holds.
);

-- What each score is made of, sentence by sentence, so that it can be resampled.
CREATE TABLE sentence_counts (
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    system VARCHAR NOT NULL, -- The name of the system.
    variant VARCHAR NOT NULL, -- Empty for the output itself; otherwise as in variant_outcomes.
    metric VARCHAR NOT NULL, -- As in corpus_metrics.
    counts BLOB NOT NULL -- An array in NumPy's file format, with a row for each sentence.
);
