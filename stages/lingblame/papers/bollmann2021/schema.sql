-- What morphology adds to the prediction of each system's errors. F1 is that of the error class, from 0 to 1, as the mean over the folds.
-- Key: corpus, system.
CREATE TABLE morphology_gain (
    task VARCHAR, -- From corpora.
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    language VARCHAR, -- From corpora.
    system VARCHAR NOT NULL, -- The name of the system.
    f1_full DOUBLE, -- Cross-validated F1 of predicting the errors from all features.
    f1_control DOUBLE, -- The same from length and frequency alone.
    delta_f1 DOUBLE, -- Eq. 1 of Bollmann and Søgaard (2021): f1_full - f1_control. It includes POS.
    f1_null DOUBLE, -- F1 with all features, after permuting them among word types of like length, frequency and token count.
    corrected_gain DOUBLE, -- f1_full - f1_null. It includes POS.
    gain_beyond_pos DOUBLE, -- The corrected gain when the permuted word types also share their POS.
    permutations INTEGER, -- How many were drawn for each of the two gains.
    null_sd DOUBLE, -- The standard deviation of the null's F1 over permutations.
    p_value DOUBLE, -- Of corrected_gain: one-sided, and for this row alone. NULL with fewer than 19 permutations.
    null_sd_beyond_pos DOUBLE, -- As null_sd, for gain_beyond_pos.
    p_value_beyond_pos DOUBLE, -- As p_value, for gain_beyond_pos.
    f1_always DOUBLE, -- F1 of calling every word wrong.
    f1_majority DOUBLE, -- F1 of always naming the larger class.
    f1_stratified DOUBLE, -- Expected F1 of guessing at the error rate.
    f1_uniform DOUBLE, -- Expected F1 of tossing a coin.
    error_rate DOUBLE, -- The share of labelled words that are wrong.
    reason VARCHAR, -- Why the figures are NULL, where they are.
    parser VARCHAR, -- From systems.
    encoding VARCHAR, -- From systems.
    seed INTEGER -- From systems.
);

-- The importance of each category of features, by Eq. 2 of Bollmann and Søgaard (2021).
-- Key: corpus, system, category.
CREATE TABLE importance (
    task VARCHAR, -- From corpora.
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    language VARCHAR, -- From corpora.
    system VARCHAR NOT NULL, -- The name of the system.
    category VARCHAR NOT NULL, -- Such as U:Case, EDIT or FREQ: the features that share what precedes the equals sign.
    importance DOUBLE, -- The fall of F1 on the training data when it is removed. It is above 0 even for random errors.
    importance_low DOUBLE, -- The lower end of its 95% interval over sentences. Compare it with floor, not with 0.
    importance_high DOUBLE, -- The upper end.
    floor DOUBLE, -- Importance where the features say nothing about the errors.
    floor_sd DOUBLE, -- The standard deviation of the floor over permutations; only when thorough.
    held_out DOUBLE, -- The fall of cross-validated F1 when it is removed; only when thorough.
    held_out_low DOUBLE, -- The lower end of its 95% interval over sentences, with the predictions held fixed.
    held_out_high DOUBLE, -- The upper end.
    reason VARCHAR, -- Why the figures are NULL, where they are.
    parser VARCHAR, -- From systems.
    encoding VARCHAR, -- From systems.
    seed INTEGER -- From systems.
);

-- Single features: the importance of each part of speech and, with the engine stability, how often each feature is selected.
-- Key: corpus, system, feature.
CREATE TABLE feature_importance (
    task VARCHAR, -- From corpora.
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    language VARCHAR, -- From corpora.
    system VARCHAR NOT NULL, -- The name of the system.
    feature VARCHAR NOT NULL, -- Such as U:POS=VERB, U:Case=Nom or LEN=4-6.
    importance DOUBLE, -- The fall of F1 on the training data when it is removed. It is above 0 even for random errors.
    importance_low DOUBLE, -- The lower end of its 95% interval over sentences. Compare it with floor, not with 0.
    importance_high DOUBLE, -- The upper end.
    floor DOUBLE, -- Importance where the features say nothing about the errors.
    floor_sd DOUBLE, -- The standard deviation of the floor over permutations; only when thorough.
    held_out DOUBLE, -- The fall of cross-validated F1 when it is removed; only when thorough.
    held_out_low DOUBLE, -- The lower end of its 95% interval over sentences, with the predictions held fixed.
    held_out_high DOUBLE, -- The upper end.
    selection_frequency DOUBLE, -- The share of half-samples in which the randomised lasso keeps it.
    parser VARCHAR, -- From systems.
    encoding VARCHAR, -- From systems.
    seed INTEGER -- From systems.
);

-- In which languages morphology costs points: the budget's line, as the mean over a language's corpora and their outputs in the encoding orig.
-- It has rows for the tasks that span two languages or more. If some systems ran on all of those corpora, only they count.
-- Key: task, language.
CREATE TABLE morphology_by_language (
    task VARCHAR NOT NULL, -- The task.
    language VARCHAR NOT NULL, -- The ISO 639-3 code.
    language_name VARCHAR NOT NULL, -- The language's English name.
    family VARCHAR NOT NULL, -- Its family, or its branch of Indo-European; its own name if none is listed.
    mfe DOUBLE, -- Its annotated_mfe, as in corpora: NULL where FEATS are not annotated.
    corpora INTEGER NOT NULL, -- The corpora that have the line.
    outputs INTEGER NOT NULL, -- Their outputs that have it.
    points DOUBLE, -- What morphology costs directly, in the budget's unit.
    low DOUBLE, -- The lower end of its 95% interval. It is cautious: a corpus's outputs count as one sample.
    high DOUBLE, -- The upper end.
    p_value DOUBLE, -- Two-sided, adjusted by Holm's method for the task's languages.
    points_with_indirect DOUBLE, -- The cost with what acts through wrong tags and rare constructions.
    low_with_indirect DOUBLE, -- The lower end of its 95% interval.
    high_with_indirect DOUBLE, -- The upper end.
    p_value_with_indirect DOUBLE, -- Its p-value, adjusted likewise.
    values_points DOUBLE, -- The part of points that hard values cost.
    sparsity_points DOUBLE, -- The part that forms rarer than their lemma cost, as the mean over the corpora with training data.
    syncretism_points DOUBLE, -- The part that forms with several analyses cost, likewise.
    values_points_with_indirect DOUBLE, -- The part of points_with_indirect that hard values cost. Compare languages by this: it needs no training data.
    values_low_with_indirect DOUBLE, -- The lower end of its 95% interval.
    values_high_with_indirect DOUBLE, -- The upper end.
    sparsity_points_with_indirect DOUBLE, -- Likewise for sparsity.
    syncretism_points_with_indirect DOUBLE, -- Likewise for syncretism.
    commonest_form_share DOUBLE, -- The share of its nouns that have their commonest FEATS. Above 0.8, a cost on that form cannot be seen.
    verdict VARCHAR NOT NULL, -- costs if low_with_indirect exceeds 0.1 points, else unclear; or no FEATS.
    definition INTEGER -- As in budget.
);

-- Pearson's correlations over outputs in the encoding orig: those of sections 5.1 and 5.2 of Bollmann and Søgaard (2021),
-- and those of the corrected gain and of morphology's cost with MFE.
-- Key: task, unit, x, y.
-- Sorted by: task, unit, x, y.
CREATE TABLE correlations (
    task VARCHAR NOT NULL, -- The task, or all.
    x VARCHAR NOT NULL, -- error_rate, mfe, or annotated_mfe, which leaves out the languages without FEATS.
    y VARCHAR NOT NULL, -- f1_full, delta_f1 or corrected_gain; or one of the costs in morphology_by_language.
    unit VARCHAR NOT NULL, -- What a point is: a system's output, or a language's mean over outputs.
    n INTEGER NOT NULL, -- Points.
    r DOUBLE, -- Pearson's correlation.
    p DOUBLE, -- Its two-sided p-value, for languages only. It is not adjusted, and takes related languages to be independent, so it is too low.
    reason VARCHAR -- Why r is NULL, where it is.
);
