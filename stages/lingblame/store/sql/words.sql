-- A row for each output and gold word: the place to start. Further columns hold the common categories of FEATS ("case", number,
-- gender, person, tense, mood, verb_form and others), the features of the token, the sentence's metadata and your own; DESCRIBE words lists them.
CREATE VIEW words AS
SELECT corpora.task, outcomes.corpus, corpora.language,
    coalesce(means.system, outcomes.system) AS system, -- The name of the system. If it has several runs, the rows of all are here, and seed tells them apart.
    outcomes.sentence, outcomes.position,
    tokens.form, tokens.lemma, tokens.upos, tokens.feats,
    CASE WHEN NOT corpora.is_continuous THEN outcomes.loss > 0 END AS is_error, -- Whether the system is wrong on this word. NULL if the word is not judged or was tokenised otherwise, and for a continuous loss.
    outcomes.label, outcomes.predicted_label,
    word_columns.head, outcomes.predicted_head, word_columns.relation, outcomes.predicted_relation,
    outcomes.predicted_lemma, outcomes.predicted_upos, outcomes.predicted_feats,
    outcomes.error_kind, outcomes.forced_by, outcomes.in_budget, word_columns.seen, word_columns.subwords,
    types.features, -- The features of its word type, such as U:Case=Nom and LEN=4-6.
    sentences.sent_id, sentences.document, sentences.segment, sentences.source,
    systems.parser, systems.encoding, systems.seed, outcomes.loss
    /* open columns */
FROM internal.outcomes AS outcomes
JOIN systems ON systems.corpus = outcomes.corpus AND systems.system = outcomes.system
LEFT JOIN (SELECT corpus, system FROM systems WHERE runs IS NOT NULL) AS means ON means.corpus = systems.corpus AND means.system = systems.run_of
JOIN corpora ON corpora.corpus = outcomes.corpus
JOIN sentences ON sentences.corpus = outcomes.corpus AND sentences.sentence = outcomes.sentence
JOIN tokens ON tokens.corpus = outcomes.corpus AND tokens.sentence = outcomes.sentence AND tokens.position = outcomes.position
JOIN internal.word_columns AS word_columns ON word_columns.corpus = outcomes.corpus AND word_columns.column_set = systems.column_set
    AND word_columns.sentence = outcomes.sentence AND word_columns.position = outcomes.position
JOIN (SELECT corpus, word_type, list_sort(list(feature)) AS features FROM internal.features GROUP BY corpus, word_type) AS types
    ON types.corpus = tokens.corpus AND types.word_type = tokens.word_type
WHERE outcomes.output_variant = '';

-- The rows of words in which the system is wrong.
CREATE VIEW errors AS
FROM words WHERE is_error;
