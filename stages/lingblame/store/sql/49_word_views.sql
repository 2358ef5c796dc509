-- A row for each output and gold word: the view to start from. Further columns hold the features of the token,
-- the sentence's metadata and your own; column_uses lists them.
CREATE VIEW words AS
SELECT corpora.task, outcomes.corpus, corpora.language, outcomes.system, outcomes.sentence, outcomes.position,
    tokens.form, tokens.lemma, tokens.upos, tokens.feats, outcomes.is_error, outcomes.label, outcomes.predicted_label,
    trees.head, outcomes.predicted_head, trees.relation, outcomes.predicted_relation,
    outcomes.predicted_lemma, outcomes.predicted_upos, outcomes.predicted_feats,
    outcomes.error_kind, outcomes.forced_by, outcomes.in_budget, word_columns.seen, word_columns.subwords,
    types.features, -- The features of its word type, such as U:Case=Nom and LEN=4-6.
    sentences.sent_id, sentences.document, sentences.segment, sentences.source,
    systems.parser, systems.encoding, systems.seed
    /* open columns */
FROM outcomes
JOIN systems ON systems.corpus = outcomes.corpus AND systems.system = outcomes.system
JOIN corpora ON corpora.corpus = outcomes.corpus
JOIN sentences ON sentences.corpus = outcomes.corpus AND sentences.sentence = outcomes.sentence
JOIN tokens ON tokens.corpus = outcomes.corpus AND tokens.sentence = outcomes.sentence AND tokens.position = outcomes.position
JOIN word_columns ON word_columns.corpus = outcomes.corpus AND word_columns.column_set = systems.column_set
    AND word_columns.sentence = outcomes.sentence AND word_columns.position = outcomes.position
JOIN (SELECT corpus, word_type, list_sort(list(feature)) AS features FROM features GROUP BY corpus, word_type) AS types
    ON types.corpus = tokens.corpus AND types.word_type = tokens.word_type
LEFT JOIN trees ON trees.corpus = outcomes.corpus AND trees.encoding = systems.encoding
    AND trees.sentence = outcomes.sentence AND trees.position = outcomes.position;

-- Each system's label on each word that has one.
CREATE VIEW labels AS
SELECT corpus, system, sentence, position, is_error, predicted_head,
    CASE WHEN predicted_head IS NOT NULL THEN split_part(predicted_relation, ':', 1) END AS predicted_relation -- For udp, the predicted relation without subtype.
FROM outcomes
WHERE is_error IS NOT NULL;
