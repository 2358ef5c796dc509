-- How well each system's errors can be predicted: F1 of the error class, from 0 to 1, as the mean over the folds.
CREATE TABLE classifier_scores (
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    system VARCHAR NOT NULL, -- The name of the system.
    f1_full DOUBLE, -- Cross-validated F1 with all features.
    f1_control DOUBLE, -- Cross-validated F1 with LEN and FREQ alone.
    f1_always DOUBLE, -- F1 of calling every word wrong.
    f1_majority DOUBLE, -- F1 of always naming the larger class.
    f1_stratified DOUBLE, -- Expected F1 of guessing at the error rate.
    f1_uniform DOUBLE, -- Expected F1 of tossing a coin.
    reason VARCHAR, -- Why the figures are NULL, where they are.
    PRIMARY KEY (corpus, system)
);

-- Eq. 2 of Bollmann and Søgaard (2021) for each category and each single part of speech.
CREATE TABLE ablations (
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    system VARCHAR NOT NULL, -- The name of the system.
    removed VARCHAR NOT NULL, -- A category such as U:Case, or one tag such as U:POS=VERB.
    importance DOUBLE, -- The fall of F1 on the training data when it is removed. It is above 0 even for random errors.
    PRIMARY KEY (corpus, system, removed)
);

-- With the engine stability: how often each feature is selected, on all of a system's words.
CREATE TABLE selections (
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    system VARCHAR NOT NULL, -- The name of the system.
    feature VARCHAR NOT NULL, -- Such as U:Case=Nom, EDIT=SUF or LEN=4-6.
    frequency DOUBLE NOT NULL, -- The share of half-samples in which the randomised lasso keeps it.
    PRIMARY KEY (corpus, system, feature)
);

-- How much better errors are predicted from the true morphology than from one permuted among word types.
CREATE TABLE null_gains (
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    system VARCHAR NOT NULL, -- The name of the system.
    learner VARCHAR NOT NULL, -- classifier (the study's, by default the forest) or ridge (logistic regression).
    measure VARCHAR NOT NULL, -- f1, or for ridge also auc: the area under the ROC curve.
    control VARCHAR NOT NULL, -- What the permutation leaves in place: len_freq or pos_len_freq. Types that trade also have like numbers of tokens.
    full_score DOUBLE NOT NULL, -- The cross-validated measure with all features, from 0 to 1.
    control_score DOUBLE NOT NULL, -- The same with the control's features alone.
    null_score DOUBLE NOT NULL, -- The same with all features after permuting, as the mean over permutations.
    null_sd DOUBLE, -- Its standard deviation over permutations. A gain of less than twice this is within the noise.
    gain DOUBLE NOT NULL, -- full_score - null_score.
    permutations INTEGER NOT NULL, -- How many were drawn.
    p_value DOUBLE, -- One-sided, for this row alone. NULL with fewer than 19 permutations.
    PRIMARY KEY (corpus, system, learner, measure, control)
);

-- What to read Eq. 2 of Bollmann and Søgaard (2021) against.
CREATE TABLE ablation_checks (
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    system VARCHAR NOT NULL, -- The name of the system.
    removed VARCHAR NOT NULL, -- A category such as U:Case, or one tag such as U:POS=VERB.
    importance_low DOUBLE, -- The lower end of the 95% interval of importance over sentences. Compare it with floor, not with 0.
    importance_high DOUBLE, -- The upper end.
    floor DOUBLE NOT NULL, -- Importance where the features say nothing about the errors.
    floor_sd DOUBLE, -- Its standard deviation over permutations; only when thorough.
    held_out DOUBLE, -- The fall of cross-validated F1 without the features; only when thorough.
    held_out_low DOUBLE, -- The lower end of its 95% interval over sentences, with the predictions held fixed.
    held_out_high DOUBLE, -- The upper end.
    held_out_auc DOUBLE, -- The fall of the ridge regression's cross-validated AUC without the features; only when thorough.
    PRIMARY KEY (corpus, system, removed)
);

-- The correlations of sections 5.1 and 5.2 of Bollmann and Søgaard (2021), over outputs in the encoding orig.
CREATE TABLE correlations (
    task VARCHAR NOT NULL, -- The task, or all.
    x VARCHAR NOT NULL, -- error_rate or mfe.
    y VARCHAR NOT NULL, -- f1_full or delta_f1.
    unit VARCHAR NOT NULL, -- What a point is: a system's output, or a language's mean over outputs.
    n INTEGER NOT NULL, -- Points.
    r DOUBLE, -- Pearson's correlation.
    p DOUBLE, -- Its two-sided p-value, for languages only: the outputs of one corpus are not independent.
    reason VARCHAR, -- Why r is NULL, where it is.
    PRIMARY KEY (task, x, y, unit)
);

-- In which languages morphology costs points: the budget's line, as the mean over a language's corpora and their outputs in the encoding orig.
-- Like the two tables below, it has rows for the tasks that span two languages or more.
CREATE TABLE morphology_by_language (
    task VARCHAR NOT NULL, -- The task.
    language VARCHAR NOT NULL, -- The ISO 639-3 code.
    language_name VARCHAR NOT NULL, -- The language's English name.
    family VARCHAR NOT NULL, -- Its family, or its branch of Indo-European; its own name if none is listed.
    mfe DOUBLE, -- Its annotated_mfe, as in corpora: NULL where FEATS are not annotated.
    corpora INTEGER NOT NULL, -- The corpora that have the line.
    outputs INTEGER NOT NULL, -- Their outputs that have it.
    points DOUBLE, -- Errors for each 100 items that would go if every word had the commonest FEATS of its POS, with the system's own tags unchanged.
    low DOUBLE, -- The lower end of its 95% interval. It is cautious: a corpus's outputs count as one sample.
    high DOUBLE, -- The upper end.
    p_value DOUBLE, -- Two-sided, adjusted by Holm's method for the task's languages.
    points_without_tags DOUBLE, -- The cost if the system's own tags are not adjusted for, which includes what passes through them.
    low_without_tags DOUBLE, -- The lower end of its 95% interval.
    high_without_tags DOUBLE, -- The upper end.
    p_value_without_tags DOUBLE, -- Its p-value, adjusted likewise.
    verdict VARCHAR NOT NULL, -- By p_value: costs, easier (than the commonest FEATS) or unclear; or no FEATS.
    PRIMARY KEY (task, language)
);

-- Each measure of what morphology has to do with the errors, as a language's mean over outputs in the encoding orig.
CREATE TABLE language_measures (
    task VARCHAR NOT NULL, -- The task.
    language VARCHAR NOT NULL, -- The ISO 639-3 code.
    language_name VARCHAR NOT NULL, -- The language's English name.
    family VARCHAR NOT NULL, -- As in morphology_by_language.
    mfe DOUBLE, -- As there: NULL where FEATS are not annotated.
    paper_mfe DOUBLE, -- MFE as Bollmann and Søgaard (2021) take it, which is about 0 where FEATS are not annotated.
    measure VARCHAR NOT NULL, -- As in mfe_correlations.
    value DOUBLE NOT NULL, -- Its value.
    PRIMARY KEY (task, language, measure)
);

-- Whether each measure changes with morphological complexity, with one point for each language. Figures need 5 languages in 3 families.
CREATE TABLE mfe_correlations (
    task VARCHAR NOT NULL, -- The task.
    measure VARCHAR NOT NULL, -- delta_f1, corrected_gain, gain_beyond_pos, their twins for the ridge regression, morphology_points or morphology_points_without_tags.
    title VARCHAR NOT NULL, -- The measure in words.
    ordinal INTEGER NOT NULL, -- Orders the measures.
    languages INTEGER NOT NULL, -- The languages whose MFE is known.
    families INTEGER NOT NULL, -- Their families.
    mean DOUBLE, -- The measure's mean over all languages that have it.
    mean_low DOUBLE, -- The lower end of its 95% interval, by a jackknife over families.
    mean_high DOUBLE, -- The upper end.
    paper_r DOUBLE, -- Pearson's correlation with paper_mfe, over all languages.
    r DOUBLE, -- Pearson's correlation with MFE, over the languages whose MFE is known.
    low DOUBLE, -- The lower end of its 95% interval, by a jackknife over families.
    high DOUBLE, -- The upper end.
    rho DOUBLE, -- Spearman's rank correlation over the same languages.
    loo_low DOUBLE, -- The lowest r when one language is left out.
    loo_high DOUBLE, -- The highest.
    most_influential VARCHAR, -- The language without which r moves most.
    p_value DOUBLE, -- The largest two-sided p-value among those of r, of rho, and of r without any one language.
    p_adjusted DOUBLE, -- p_value, adjusted by Holm's method for the task's measures.
    holds BOOLEAN NOT NULL, -- Whether p_adjusted is at most 0.05.
    reason VARCHAR, -- Why r is NULL, where it is.
    PRIMARY KEY (task, measure)
);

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

-- The gain from morphology against its permutation null, for each learner, measure and control.
CREATE VIEW corrected_gains AS
SELECT task, corpus, language, system, learner, measure, control, full_score, control_score, null_score, null_sd,
    full_score - control_score AS uncorrected_gain, -- full_score - control_score; for the classifier and len_freq, delta_f1.
    gain, permutations, p_value, parser, encoding, seed
FROM null_gains JOIN error_rates USING (corpus, system);

-- The gains as means by task and language, over outputs in the encoding orig.
CREATE VIEW gain_by_language AS
SELECT task, corpora.language, language_name, learner, measure, control,
    count(*) AS outputs, -- System outputs.
    avg(mfe) AS mfe,
    avg(uncorrected_gain) AS uncorrected_gain, -- The mean of full_score - control_score.
    avg(gain) AS gain -- The mean of full_score - null_score.
FROM corrected_gains JOIN corpora USING (task, corpus)
WHERE encoding = 'orig'
GROUP BY ALL
ORDER BY ALL;
