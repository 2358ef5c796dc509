-- What the report says first: for each system, corpus and study, the warnings and then the costliest findings.
CREATE TABLE findings (
    task VARCHAR, -- From corpora. For a finding that spans corpora, their task.
    corpus VARCHAR, -- The name of the corpus; NULL for a finding that spans corpora.
    language VARCHAR, -- From corpora.
    system VARCHAR, -- The name of the system; NULL for a finding on the whole corpus or study.
    rank BIGINT, -- From 1, among the findings on the same system, corpus or study.
    kind VARCHAR, -- Such as budget, gap, slice, hypothesis, comparison, encoding, study or warning.
    text VARCHAR, -- The finding in plain words.
    estimate DOUBLE, -- The figure that the text gives.
    low DOUBLE, -- The lower end of its 95% interval.
    high DOUBLE, -- The upper end.
    p_value DOUBLE, -- The p-value behind it, where there is one.
    "where" VARCHAR, -- The condition on the view words that selects its examples.
    cost DOUBLE, -- The points that it accounts for.
    other VARCHAR, -- The system that it is set against.
    topic VARCHAR -- What it is about within its kind, such as a cause or a slice.
);

-- How many points each cause costs an output, or a system as the mean over its runs.
-- The rows add up to the total.
-- Key: corpus, system, cause, kind.
CREATE TABLE budget (
    task VARCHAR, -- From corpora.
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    language VARCHAR, -- From corpora.
    system VARCHAR NOT NULL, -- The name of the system.
    cause VARCHAR, -- Such as tokenisation, tags, arc_length, morphology, one of your columns, or floor.
    kind VARCHAR, -- counted, estimated or floor, which add up to the total.
    points DOUBLE, -- The cause's share of the lost points, or of the corpus's other loss_unit.
    low DOUBLE, -- The lower end of its 95% interval. The floor has none.
    high DOUBLE, -- The upper end.
    reference VARCHAR, -- The words that the cause is set against.
    title VARCHAR, -- The cause in plain words.
    p_value DOUBLE, -- For an estimated line. Two-sided and adjusted by Holm's method; for an unordered cause, twice the posterior probability of no cost.
    points_with_indirect DOUBLE, -- The cost with what acts through tags, rare_construction and unusual_use. NULL for those three and the floor.
    low_with_indirect DOUBLE, -- The lower end of its 95% interval.
    high_with_indirect DOUBLE, -- The upper end.
    total DOUBLE, -- All the points lost; loss_title in corpora says what they are.
    "where" VARCHAR, -- The condition on the view words that selects the words that an ordered or counted cause bears on.
    ordinal INTEGER, -- From 1: counted lines, estimated ones by cost, then the floor.
    reason VARCHAR, -- Why no cause is estimated, where none is.
    definition INTEGER -- 2; or 1 in a database of format 1, whose lines overlap, may be negative, and are not comparable with today's.
);

-- The levels of each estimated cause, whose points add up to its line. Of morphology's values, those that carry the cost.
CREATE TABLE budget_levels (
    task VARCHAR, -- From corpora.
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    language VARCHAR, -- From corpora.
    system VARCHAR NOT NULL, -- The name of the system.
    cause VARCHAR, -- As in budget.
    part VARCHAR, -- Of morphology: values, sparsity, syncretism or added_subwords. Of sentence_splitting: counted or estimated.
    level VARCHAR, -- Such as arc length 3 to 5, or NOUN words with Case=Gen.
    is_reference BOOLEAN, -- Whether the other levels are set against this one.
    tokens INTEGER, -- The items at this level, without those whose error is forced.
    errors INTEGER, -- Those of them that are wrong.
    error_rate DOUBLE, -- The share of them that are wrong, or their mean loss if that is continuous; without adjustment.
    points DOUBLE, -- Its share of the line. A word with several of the values counts for the first.
    part_points DOUBLE, -- The cost of the whole part.
    part_low DOUBLE, -- The lower end of its 95% interval.
    part_high DOUBLE, -- The upper end.
    part_points_with_indirect DOUBLE, -- The cost of the whole part, with what is indirect as in budget.
    part_low_with_indirect DOUBLE, -- The lower end of its 95% interval.
    part_high_with_indirect DOUBLE, -- The upper end.
    "where" VARCHAR, -- The condition on the view words that selects the level; NULL for other values.
    ordinal INTEGER -- Orders the levels of an output.
);

-- Why one system loses more points than another: all pairs of up to six systems, else each against the best.
-- Key: corpus, system, other, cause.
CREATE TABLE budget_gaps (
    task VARCHAR, -- From corpora.
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    language VARCHAR, -- From corpora.
    system VARCHAR NOT NULL, -- The name of the system. Several runs are averaged.
    other VARCHAR, -- The system that it is set against.
    cause VARCHAR, -- As in budget, or general for a weakness that goes with no cause.
    points DOUBLE, -- The cause's share of the gap. Below 0, it narrows the gap.
    low DOUBLE, -- The lower end of its 95% interval.
    high DOUBLE, -- The upper end.
    kind VARCHAR, -- counted, estimated or general.
    title VARCHAR, -- The cause in plain words.
    p_value DOUBLE, -- Two-sided, and adjusted as in budget.
    total DOUBLE, -- The whole gap, to which the pair's lines add up.
    "where" VARCHAR, -- The condition on the view words that selects the words that the cause bears on.
    ordinal INTEGER, -- From 1: counted lines, estimated ones by size, then general.
    definition INTEGER -- 2; or 1 in a database of format 1, whose gaps are the differences of two budgets.
);

-- Where the points go, by counting. Within each "by", an output's rows add up to its total.
-- Sorted by: corpus, system, "by", points DESC, value.
CREATE TABLE losses (
    task VARCHAR, -- From corpora.
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    language VARCHAR, -- From corpora.
    system VARCHAR NOT NULL, -- The name of the system.
    "by" VARCHAR, -- kind (of error), upos, or the task's gold label, such as relation.
    value VARCHAR, -- Such as wrong head, NOUN or nmod. Pooled rare values are (other); by label or POS, errors on no gold word are (their kind).
    points DOUBLE, -- Its errors for each 100 items of the corpus, or its part of the mean of a continuous loss.
    errors INTEGER, -- Its errors.
    items INTEGER, -- The items with this value; NULL for a kind of error.
    title VARCHAR, -- What "by" is, in plain words.
    "where" VARCHAR -- The condition on the view words that selects these items; NULL for pooled values and for errors on no gold word.
);

-- Your own hypotheses, each with its cost after adjusting for the budget's other causes and your controls.
-- Key: corpus, system, name.
-- Sorted by: corpus, system, name.
CREATE TABLE hypotheses (
    task VARCHAR, -- From corpora.
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    language VARCHAR, -- From corpora.
    system VARCHAR NOT NULL, -- The name of the system.
    name VARCHAR, -- The name that you gave the hypothesis.
    tokens INTEGER, -- The labelled words that it selects.
    error_rate DOUBLE, -- The share of them that are wrong, or their mean loss if that is continuous.
    points DOUBLE, -- The points, or other loss_unit of the corpus, that would go if these words were as easy as others that are alike in the controls.
    low DOUBLE, -- The lower end of its 95% interval.
    high DOUBLE, -- The upper end.
    p_value DOUBLE, -- Two-sided, adjusted by Holm's method for the output's hypotheses.
    p_unadjusted DOUBLE, -- The same for this hypothesis alone.
    points_with_indirect DOUBLE, -- The cost with what acts through arc_length, projectivity, rare_construction and unusual_use.
    low_with_indirect DOUBLE, -- The lower end of its 95% interval.
    high_with_indirect DOUBLE, -- The upper end.
    errors INTEGER, -- The selected words that are wrong.
    other_error_rate DOUBLE, -- The same for the labelled words that it does not select.
    raw_points DOUBLE, -- The cost without any control.
    controls VARCHAR, -- What the cost is adjusted for.
    "where" VARCHAR, -- The condition on the view words.
    reason VARCHAR -- Why there is no cost, where there is none.
);

-- The slices on which a system fails more than elsewhere, at a false discovery rate of 5%.
-- Words that had no way to be right, as after a wrong tokenisation, belong to none.
-- Key: corpus, system, rank.
-- Sorted by: corpus, system, rank.
CREATE TABLE slices (
    task VARCHAR, -- From corpora.
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    language VARCHAR, -- From corpora.
    system VARCHAR NOT NULL, -- The name of the system.
    rank INTEGER, -- From 1: the findings by cost, then the others by how far they stand out for their size.
    slice VARCHAR, -- Up to three terms joined by &, such as U:Case=Nom & REL=obj.
    terms INTEGER, -- The number of its terms.
    tokens INTEGER, -- The judged items in the slice: words, or what they stand for, such as entities.
    errors INTEGER, -- Those of them that are wrong.
    error_rate DOUBLE, -- The share of them that are wrong, or their mean loss if that is continuous.
    low DOUBLE, -- The lower end of its 95% interval over sentences, not corrected for the search.
    high DOUBLE, -- The upper end.
    lift DOUBLE, -- The slice's error rate over the system's.
    error_share DOUBLE, -- The share of the system's errors that lie in the slice.
    p_value DOUBLE, -- The largest of the tests against the rest of the corpus and of each simpler slice.
    q_value DOUBLE, -- The lowest false discovery rate at which the slice is found.
    words INTEGER, -- Distinct lower-cased forms in the slice.
    top_word VARCHAR, -- The form with the most errors above the system's rate.
    top_word_share DOUBLE, -- Its part of the slice's errors above that rate. It exceeds 1 if the other words lie below.
    description VARCHAR, -- The slice in plain words, such as rare nouns with Case=Gen.
    "where" VARCHAR, -- The condition on the view words that selects exactly its tokens.
    expected_error_rate DOUBLE, -- The error rate that the budget's other causes would give these words.
    cost DOUBLE, -- The loss beyond that expected, in the unit of the budget. It is adjusted for frequency and word length too, so a slice of rare words may cost next to nothing; a hypothesis is never adjusted for what it names.
    cost_low DOUBLE, -- The lower end of its 95% interval, not corrected for the search.
    cost_high DOUBLE, -- The upper end.
    adjusted_q_value DOUBLE, -- As q_value, after adjusting for the other causes. NULL where that exceeds 0.05, and for controls and flags.
    is_finding BOOLEAN -- Whether the slice is still hard after that adjustment, and does not repeat another finding.
);

-- The slices on which a system and the corpus's best differ more than elsewhere.
-- Key: corpus, system, rank.
CREATE TABLE differing_slices (
    task VARCHAR, -- From corpora.
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    language VARCHAR, -- From corpora.
    system VARCHAR NOT NULL, -- The name of the system; of its first seed, if it has several.
    other VARCHAR, -- The best system.
    rank INTEGER, -- From 1, by how far the slice stands out for its size.
    slice VARCHAR, -- Up to three terms joined by &, such as U:Case=Nom & REL=obj.
    terms INTEGER, -- The number of its terms.
    tokens INTEGER, -- Items in the slice that all the compared outputs label, and could get right.
    error_rate DOUBLE, -- The system's error rate on them, as the mean over its seeds.
    baseline_error_rate DOUBLE, -- The same for the other.
    difference DOUBLE, -- error_rate - baseline_error_rate. Below 0, the system is better on the slice.
    difference_elsewhere DOUBLE, -- The same outside the slice.
    p_value DOUBLE, -- The largest of the one-sided tests against 0, the rest of the corpus and each simpler slice.
    q_value DOUBLE, -- The lowest false discovery rate at which the slice is found.
    description VARCHAR, -- The slice in plain words, such as rare nouns with Case=Gen.
    "where" VARCHAR, -- The condition on the view words that selects the slice, whichever outputs label its words.
    cost DOUBLE -- The points of the gap beyond what difference_elsewhere would give. Below 0, the system gains them.
);

-- Errors by one property of the gold word or its arc. For parsers, head errors stand apart from label errors.
-- Key: corpus, system, dimension, value.
-- Sorted by: corpus, system, dimension, ordinal.
CREATE TABLE breakdowns (
    task VARCHAR, -- From corpora.
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    language VARCHAR, -- From corpora.
    system VARCHAR NOT NULL, -- The name of the system.
    dimension VARCHAR, -- all, label (relation, for parsers), upos, arc_length, direction, depth, projectivity, sentence_length, vocabulary, or a column of metadata.
    value VARCHAR, -- The group within the dimension, such as nsubj, 4-6, head-final or unseen.
    ordinal INTEGER, -- Sorts the groups of a dimension.
    tokens INTEGER, -- Labelled words in the group.
    errors INTEGER, -- Those of them that are wrong.
    head_only_errors INTEGER, -- Words with the wrong head and the right relation. NULL in a task without heads.
    label_only_errors INTEGER, -- Words with the right head and the wrong relation.
    head_and_label_errors INTEGER, -- Words with both wrong.
    error_rate DOUBLE, -- The share of them that are wrong, or their mean loss if that is continuous.
    low DOUBLE, -- The lower end of its 95% interval over sentences. NULL for a group within fewer than 5 sentences.
    high DOUBLE, -- The upper end.
    predicted INTEGER, -- For label, relation, arc_length and direction: labelled words that the output puts into the group.
    precision DOUBLE, -- The share of those that are right.
    forced_errors INTEGER, -- The errors on words that had no way to be right, as after a wrong tokenisation.
    "where" VARCHAR -- The condition on the view words that selects exactly its tokens.
);

-- The confusion matrix of labels as they are judged, such as relations without subtypes, in the system's own encoding, over labelled words.
-- Key: corpus, system, label, predicted_label.
CREATE TABLE confusions (
    task VARCHAR, -- From corpora.
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    language VARCHAR, -- From corpora.
    system VARCHAR NOT NULL, -- The name of the system.
    tokens INTEGER, -- Words with this pair.
    right_heads INTEGER, -- Those of them whose head is right. NULL in a task without heads.
    label VARCHAR, -- The gold label, such as a relation.
    predicted_label VARCHAR, -- The system's.
    errors INTEGER, -- Those of them that are wrong.
    "where" VARCHAR -- The condition on the view words that selects exactly its tokens.
);

-- How often an output has one value of a morphological category in place of another, the commonest first.
-- In asr and translation, only the right lemma in a wrong form counts.
-- Key: corpus, system, category, value, predicted_value.
-- Sorted by: corpus, system, tokens DESC, category, value, predicted_value.
CREATE TABLE feature_confusions (
    task VARCHAR, -- From corpora.
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    language VARCHAR, -- From corpora.
    system VARCHAR NOT NULL, -- The name of the system.
    category VARCHAR, -- Such as Case.
    value VARCHAR, -- Gold's value, such as Gen; none if the word lacks the category.
    predicted_value VARCHAR, -- The output's value, likewise.
    tokens INTEGER, -- Words with this pair.
    "where" VARCHAR -- The condition on the view words that selects exactly these words.
);

-- Words that are wrong in at least 90% of the outputs in the encoding orig: hard cases, or mistakes in gold.
-- It is empty with fewer than three outputs.
-- Key: corpus, sentence, position.
CREATE TABLE hard_tokens (
    task VARCHAR, -- From corpora.
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    language VARCHAR, -- From corpora.
    sentence INTEGER, -- The number of the sentence in the corpus, from 1.
    position INTEGER, -- The word's ID in the sentence, from 1.
    form VARCHAR, -- The word as written.
    lemma VARCHAR, -- Its lemma, or _.
    upos VARCHAR, -- Its part of speech, or _.
    feats VARCHAR, -- Its morphological features, or _.
    head INTEGER, -- The position of its gold head; 0 for the root.
    relation VARCHAR, -- Its gold relation, with any subtype.
    systems INTEGER, -- Outputs that label the word: at least 3, and half of all. Each seed counts.
    wrong INTEGER, -- Those that are wrong on it.
    consensus_head INTEGER, -- For udp, the head of the commonest wrong arc.
    consensus_relation VARCHAR, -- Its relation.
    consensus INTEGER -- Outputs that chose this arc. Where nearly all did, check the gold.
);

-- How many labelled words have each feature, after pruning.
-- Key: corpus, system, feature.
CREATE TABLE feature_counts (
    task VARCHAR, -- From corpora.
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    language VARCHAR, -- From corpora.
    system VARCHAR NOT NULL, -- The name of the system.
    feature VARCHAR, -- Such as U:Case=Nom, EDIT=SUF or LEN=4-6.
    category VARCHAR, -- The part of the feature before the equals sign.
    tokens INTEGER, -- Labelled words that have the feature.
    errors INTEGER, -- Those of them that are wrong.
    parser VARCHAR, -- From systems.
    encoding VARCHAR, -- From systems.
    seed INTEGER -- From systems.
);
