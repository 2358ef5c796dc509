-- How often an output has one value of a morphological category in place of another. In asr and translation,
-- only the right lemma in a wrong form counts. The key is (corpus, system, category, value, predicted_value).
CREATE TABLE system_feature_confusions (
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    system VARCHAR NOT NULL, -- The name of the system.
    category VARCHAR NOT NULL, -- Such as Case.
    value VARCHAR NOT NULL, -- Gold's value, such as Gen; none if the word lacks the category.
    predicted_value VARCHAR NOT NULL, -- The output's value, likewise.
    tokens INTEGER NOT NULL, -- Words with this pair.
    "where" VARCHAR NOT NULL -- The condition on the view words that selects exactly these words.
);

-- Which values of a morphological category get confused, the commonest first.
CREATE VIEW feature_confusions AS
SELECT task, corpus, language, system, category, value, predicted_value, tokens, "where"
FROM system_feature_confusions JOIN corpora USING (corpus)
ORDER BY corpus, system, tokens DESC, category, value, predicted_value;
