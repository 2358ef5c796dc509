-- What is drawn when a corpus is resampled, for its intervals and paired tests.
CREATE TABLE resampling (
    corpus VARCHAR PRIMARY KEY, -- The name of the corpus.
    unit VARCHAR NOT NULL, -- document where gold marks enough of them, segment where each system has its own words, else sentence.
    units INTEGER NOT NULL -- How many of them the corpus has.
);

-- 95% intervals for each system's error rate and scores, by resampling documents or sentences.
CREATE TABLE score_intervals (
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    system VARCHAR NOT NULL, -- The name of the system.
    statistic VARCHAR NOT NULL, -- error_rate, unforced_error_rate (without words that had no way to be right), a metric of scores, or f1_full, f1_control or delta_f1.
    value DOUBLE, -- Its value on the corpus.
    low DOUBLE, -- The lower end of its 95% interval.
    high DOUBLE, -- The upper end.
    reason VARCHAR, -- Why there is no interval, where there is none.
    PRIMARY KEY (corpus, system, statistic)
);

-- 95% intervals for the classifier's F1, by resampling documents or sentences. They hold its predictions fixed.
CREATE TABLE classifier_intervals (
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    system VARCHAR NOT NULL, -- The name of the system.
    statistic VARCHAR NOT NULL, -- f1_full, f1_control or delta_f1.
    value DOUBLE NOT NULL, -- Its value on the corpus.
    low DOUBLE, -- The lower end of its 95% interval.
    high DOUBLE, -- The upper end.
    reason VARCHAR, -- Why there is no interval, where there is none.
    PRIMARY KEY (corpus, system, statistic)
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

-- The slices on which a system fails more than elsewhere, at a false discovery rate of 5%.
-- Words that had no way to be right, as after a wrong tokenisation, belong to none.
CREATE TABLE system_slices (
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    system VARCHAR NOT NULL, -- The name of the system.
    rank INTEGER NOT NULL, -- From 1: the findings by cost, then the others by how far they stand out for their size.
    slice VARCHAR NOT NULL, -- Up to three terms joined by &, such as U:Case=Nom & REL=obj.
    terms INTEGER NOT NULL, -- The number of its terms.
    tokens INTEGER NOT NULL, -- Labelled words in the slice.
    errors INTEGER NOT NULL, -- Those of them that are wrong.
    error_rate DOUBLE NOT NULL, -- errors / tokens.
    low DOUBLE, -- The lower end of its 95% interval over sentences, not corrected for the search.
    high DOUBLE, -- The upper end.
    lift DOUBLE NOT NULL, -- The slice's error rate over the system's.
    error_share DOUBLE NOT NULL, -- The share of the system's errors that lie in the slice.
    excess DOUBLE, -- Its error rate less that of other words of the same POS, LEN and FREQ. NULL if there are under 10 to compare.
    excess_p_value DOUBLE, -- One-sided, for the excess; not corrected for the search.
    p_value DOUBLE NOT NULL, -- The largest of the tests against the rest of the corpus and of each simpler slice.
    q_value DOUBLE NOT NULL, -- The lowest false discovery rate at which the slice is found.
    words INTEGER NOT NULL, -- Distinct lower-cased forms in the slice.
    top_word VARCHAR NOT NULL, -- The form with the most errors above the system's rate.
    top_word_share DOUBLE NOT NULL, -- Its part of the slice's errors above that rate. It exceeds 1 if the other words lie below.
    description VARCHAR, -- The slice in plain words, such as rare nouns with Case=Gen.
    "where" VARCHAR, -- The condition on the view words that selects exactly its tokens.
    expected_error_rate DOUBLE, -- The error rate that the budget's other causes would give these words.
    cost DOUBLE, -- The errors beyond those expected, in the points of the budget.
    cost_low DOUBLE, -- The lower end of its 95% interval, not corrected for the search.
    cost_high DOUBLE, -- The upper end.
    adjusted_q_value DOUBLE, -- As q_value, after adjusting for the other causes. NULL where that exceeds 0.05, and for controls and flags.
    is_finding BOOLEAN, -- Whether the slice is still hard after that adjustment, and does not repeat another finding.
    PRIMARY KEY (corpus, system, rank)
);

-- Features that look hard because of one word. These are findings about the word, not about the feature.
CREATE TABLE system_word_slices (
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    system VARCHAR NOT NULL, -- The name of the system.
    slice VARCHAR NOT NULL, -- The feature.
    word VARCHAR NOT NULL, -- The lower-cased form that explains it.
    tokens INTEGER NOT NULL, -- Labelled words with the feature.
    error_rate DOUBLE NOT NULL, -- Their error rate.
    word_tokens INTEGER NOT NULL, -- Those of them that are this form.
    word_error_rate DOUBLE NOT NULL, -- The error rate of these.
    error_rate_without_word DOUBLE, -- The error rate of the others; NULL if there are none.
    "where" VARCHAR, -- The condition on the view words that selects the word_tokens.
    PRIMARY KEY (corpus, system, slice)
);

-- Errors by one property of the gold word or its arc, in the system's own encoding, over labelled words.
CREATE TABLE system_breakdowns (
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    system VARCHAR NOT NULL, -- The name of the system.
    dimension VARCHAR NOT NULL, -- all, label (relation, for parsers), upos, arc_length, direction, depth, projectivity, sentence_length, vocabulary, or a column of metadata.
    value VARCHAR NOT NULL, -- The group within the dimension, such as nsubj, 4-6, head-final or unseen.
    ordinal INTEGER NOT NULL, -- Sorts the groups of a dimension.
    tokens INTEGER NOT NULL, -- Labelled words in the group.
    errors INTEGER NOT NULL, -- Those of them that are wrong.
    head_only_errors INTEGER, -- Words with the wrong head and the right relation. NULL in a task without heads.
    label_only_errors INTEGER, -- Words with the right head and the wrong relation.
    head_and_label_errors INTEGER, -- Words with both wrong.
    error_rate DOUBLE, -- errors / tokens, which is 1 less the labelled recall.
    low DOUBLE, -- The lower end of its 95% interval over sentences. NULL for a group within fewer than 5 sentences.
    high DOUBLE, -- The upper end.
    predicted INTEGER, -- For label, relation, arc_length and direction: labelled words that the output puts into the group.
    precision DOUBLE, -- The share of those that are right.
    forced_errors INTEGER, -- The errors on words that had no way to be right, as after a wrong tokenisation.
    "where" VARCHAR, -- The condition on the view words that selects exactly its tokens.
    PRIMARY KEY (corpus, system, dimension, value)
);

-- The confusion matrix of labels as they are judged, such as relations without subtypes, in the system's own encoding, over labelled words.
CREATE TABLE system_confusions (
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    system VARCHAR NOT NULL, -- The name of the system.
    relation VARCHAR NOT NULL, -- The gold relation, or another task's gold label.
    predicted_relation VARCHAR NOT NULL, -- The system's.
    tokens INTEGER NOT NULL, -- Words with this pair.
    right_heads INTEGER, -- Those of them whose head is right. NULL in a task without heads.
    errors INTEGER, -- Those of them that are wrong.
    "where" VARCHAR, -- The condition on the view words that selects exactly its tokens.
    PRIMARY KEY (corpus, system, relation, predicted_relation)
);
