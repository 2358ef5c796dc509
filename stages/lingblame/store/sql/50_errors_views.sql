-- How often each system is wrong.
CREATE VIEW error_rates AS
SELECT task, corpus, language, system, tokens, errors,
    errors / nullif(tokens, 0) AS error_rate, -- The share of labelled words that are wrong. Mis-tokenised words count in neither part, but their dependents count as errors; intervals has unforced_error_rate without those.
    unaligned, parser, encoding, seed
FROM systems JOIN corpora USING (corpus);

-- The task scores of each system.
CREATE VIEW scores AS
SELECT task, corpus, language, system, metric, value, correct, gold, predicted, parser, encoding, seed
FROM error_rates JOIN system_scores USING (corpus, system);

-- How many labelled words have each feature, after pruning.
CREATE VIEW feature_counts AS
SELECT task, corpus, language, system, feature,
    split_part(feature, '=', 1) AS category, -- The part of the feature before the equals sign.
    system_features.tokens, system_features.errors, parser, encoding, seed
FROM system_features JOIN error_rates USING (corpus, system);

-- What morphology adds to the prediction of each system's errors.
CREATE VIEW morphology_gain AS
SELECT task, corpus, language, system, f1_full, f1_control,
    f1_full - f1_control AS delta_f1, -- Eq. 1 of Bollmann and Søgaard (2021): f1_full - f1_control.
    plain.null_score AS f1_null, -- F1 with all features, after permuting them among word types of the same LEN and FREQ and like token counts.
    plain.gain AS corrected_gain, -- f1_full - f1_null. The view corrected_gains has its spread, p-value and cross-check.
    beyond.gain AS gain_beyond_pos, -- The same, permuting among word types that also share their POS.
    f1_always, f1_majority, f1_stratified, f1_uniform, error_rate, reason, parser, encoding, seed
FROM error_rates JOIN classifier_scores USING (corpus, system)
LEFT JOIN (FROM null_gains WHERE learner = 'classifier' AND control = 'len_freq') AS plain USING (corpus, system)
LEFT JOIN (FROM null_gains WHERE learner = 'classifier' AND control = 'pos_len_freq') AS beyond USING (corpus, system);

-- The importance of each category of features, by Eq. 2 of Bollmann and Søgaard (2021).
CREATE VIEW importance AS
SELECT task, corpus, language, system,
    removed AS category, -- Such as U:Case, EDIT or FREQ.
    importance, importance_low, importance_high, floor, floor_sd, held_out, held_out_low, held_out_high,
    held_out_auc, reason, parser, encoding, seed
FROM morphology_gain JOIN ablations USING (corpus, system) LEFT JOIN ablation_checks USING (corpus, system, removed)
WHERE NOT contains(removed, '=');

-- The importance of each single part of speech, by Eq. 2 of Bollmann and Søgaard (2021).
CREATE VIEW pos_importance AS
SELECT task, corpus, language, system,
    substr(removed, length('U:POS=') + 1) AS upos, -- The tag.
    importance, importance_low, importance_high, floor, floor_sd, held_out, held_out_low, held_out_high,
    held_out_auc, reason, parser, encoding, seed
FROM morphology_gain JOIN ablations USING (corpus, system) LEFT JOIN ablation_checks USING (corpus, system, removed)
WHERE contains(removed, '=');

-- Each labelled word of each system, with the gold and the predicted arc for udp.
CREATE VIEW token_errors AS
SELECT task, corpus, language, system, sentence, position, form, lemma, upos, feats, is_error,
    head, relation, predicted_head, predicted_relation, word_type, parser, encoding, seed
FROM error_rates
JOIN labels USING (corpus, system)
JOIN tokens USING (corpus, sentence, position)
LEFT JOIN trees USING (corpus, encoding, sentence, position);

-- Each gold word with each of its features, before pruning.
CREATE VIEW token_features AS
SELECT corpus, sentence, position, form, feature,
    split_part(feature, '=', 1) AS category -- The part of the feature before the equals sign.
FROM tokens JOIN features USING (corpus, word_type);

-- Table 2 of Bollmann and Søgaard (2021): mean importance by task, over outputs in the encoding orig.
CREATE VIEW importance_by_task AS
SELECT task, category,
    avg(importance) AS importance, -- The mean over the outputs that have the category.
    count(*) AS outputs, -- How many outputs that is.
    count(DISTINCT language) AS languages, -- In how many languages.
    avg(floor) AS floor, -- The mean importance of the same features when they say nothing about the errors.
    avg(importance - floor) AS above_floor -- importance - floor.
FROM importance
WHERE encoding = 'orig' AND importance IS NOT NULL
GROUP BY task, category
ORDER BY task, importance DESC, category;

-- Table 3 of Bollmann and Søgaard (2021): mean importance of single tags by task, over outputs in the encoding orig.
-- In a study with both udp and sem, these two tasks count only the languages that they share.
CREATE VIEW pos_importance_by_task AS
WITH shared AS (
    SELECT language FROM corpora WHERE task IN ('udp', 'sem') GROUP BY language HAVING count(DISTINCT task) = 2
)
SELECT task, upos,
    avg(importance) AS importance, -- The mean over the outputs that have the tag.
    count(*) AS outputs, -- How many outputs that is.
    count(DISTINCT language) AS languages -- In how many languages.
FROM pos_importance
WHERE encoding = 'orig' AND importance IS NOT NULL
    AND (task NOT IN ('udp', 'sem') OR language IN (FROM shared) OR NOT EXISTS (FROM shared))
GROUP BY task, upos
ORDER BY task, importance DESC, upos;

-- Table 5 of Bollmann and Søgaard (2021): means by task and language, over outputs in the encoding orig.
CREATE VIEW language_summary AS
SELECT task, corpora.language, language_name,
    count(*) AS outputs, -- System outputs.
    avg(error_rate) AS error_rate, -- Their mean error rate.
    avg(mfe) AS mfe,
    avg(f1_full) AS f1_full, -- The mean cross-validated F1 with all features, where there is one.
    avg(delta_f1) AS delta_f1, -- The mean of f1_full - f1_control.
    median(delta_f1) AS median_delta_f1 -- Its median, by which the paper's Figure 4 sorts.
FROM morphology_gain JOIN corpora USING (task, corpus)
WHERE encoding = 'orig'
GROUP BY task, corpora.language, language_name
ORDER BY task, corpora.language;
