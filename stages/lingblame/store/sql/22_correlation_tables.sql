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
