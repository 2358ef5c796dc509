-- What each output made of each gold word. A task or a family of features may add columns.
-- A row without a position holds a sentence's errors of one kind that belong to no gold word, such as insertions.
CREATE TABLE internal.outcomes (
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    system VARCHAR NOT NULL, -- The name of the system.
    sentence INTEGER, -- The number of the sentence in the corpus, from 1.
    position INTEGER, -- The word's ID in the sentence, from 1.
    in_budget BOOLEAN, -- Whether the word is one of the items that the error budget divides.
    error_kind VARCHAR, -- How the word is wrong, such as wrong head; NULL if it is right.
    forced_by VARCHAR, -- What left the word no way to be right, such as tokenisation.
    label VARCHAR, -- The gold label as it is judged, such as a relation or an entity's tag.
    predicted_label VARCHAR, -- The system's, spelt like label.
    predicted_head INTEGER, -- The gold position of the predicted head; 0 for the root; -1 if it has no counterpart in the gold sentence.
    predicted_relation VARCHAR, -- The predicted relation, with any subtype.
    predicted_lemma VARCHAR, -- The system's own lemma.
    predicted_upos VARCHAR, -- The system's own part of speech.
    predicted_feats VARCHAR, -- The system's own morphological features.
    loss DOUBLE, -- 1 if the system is wrong on this word and 0 if it is right, or a continuous loss such as bits. NULL if the word is not judged, or was tokenised otherwise.
    output_variant VARCHAR NOT NULL -- Empty for the output itself; else restored (converted back to the original encoding) or gold_tags (made from gold tags).
);

-- What the outputs of one column_set share about each token. A task or a family of features may add columns.
-- Key: corpus, column_set, sentence, position.
CREATE TABLE internal.word_columns (
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    column_set VARCHAR, -- As in systems.
    sentence INTEGER, -- The number of the sentence in the corpus, from 1.
    position INTEGER, -- The word's ID in the sentence, from 1.
    seen BOOLEAN, -- Whether the form occurs in the system's training data; NULL if those are not given.
    subwords BIGINT, -- The pieces that the tokenizer cuts the form into; NULL if none is given.
    head INTEGER, -- For parsing, the position of its gold head in the output's encoding; 0 for the root.
    relation VARCHAR -- For parsing, its gold relation in the output's encoding, with any subtype.
);

-- The columns of the view words that depend on the task, the inputs and the user.
CREATE TABLE internal.column_uses (
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    system VARCHAR NOT NULL, -- The name of the system.
    name VARCHAR, -- The name of the column.
    title VARCHAR, -- What it holds.
    is_shared BOOLEAN, -- Whether it is kept in word_columns, and not in outcomes.
    kind VARCHAR, -- b (boolean), i (integer), f (real) or O (text).
    use VARCHAR -- Which analyses take it, as JSON.
);

-- The binary features of each word type, before pruning. All columns form the key.
CREATE TABLE internal.features (
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    word_type INTEGER, -- As in tokens.
    feature VARCHAR -- Such as U:Case=Nom, EDIT=SUF or LEN=4-6.
);

-- An output's own words, in the gold sentences where they differ from gold's. The key is (corpus, system, sentence, ordinal).
CREATE TABLE internal.output_words (
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    system VARCHAR NOT NULL, -- The name of the system.
    sentence INTEGER, -- The gold sentence that the word falls into, from 1.
    ordinal INTEGER, -- Its place among the output's words there, from 1.
    form VARCHAR, -- The word as the system wrote it.
    position INTEGER, -- The position of its gold word; NULL if it has none.
    head INTEGER, -- The ordinal of its head; 0 for the root; -1 if the head falls into another gold sentence.
    head_form VARCHAR, -- The form of its head.
    relation VARCHAR -- Its relation, with any subtype.
);

-- What each score is made of, sentence by sentence, so that it can be resampled.
CREATE TABLE internal.sentence_counts (
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    system VARCHAR NOT NULL, -- The name of the system.
    output_variant VARCHAR, -- As in outcomes.
    metric VARCHAR NOT NULL, -- As in scores, or token_accuracy.
    counts BLOB NOT NULL -- An array in NumPy's file format, with a row for each sentence.
);
