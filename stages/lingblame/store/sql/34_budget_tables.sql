-- What each output's error budget divides.
CREATE TABLE budget_totals (
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    system VARCHAR NOT NULL, -- The name of the system.
    items INTEGER NOT NULL, -- What the task scores, such as gold words or entities. A point is one error in 100 of them.
    total DOUBLE NOT NULL, -- All the points lost; loss_title in corpora says what they are.
    reason VARCHAR, -- Why no cause is estimated, where none is.
    PRIMARY KEY (corpus, system)
);

-- The rows of the view losses.
CREATE TABLE system_losses (
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    system VARCHAR NOT NULL, -- The name of the system.
    "by" VARCHAR NOT NULL, -- kind (of error), upos, or the task's gold label, such as relation.
    value VARCHAR NOT NULL, -- Such as wrong head, NOUN or nmod. Pooled rare values are (other); by label or POS, errors on no gold word are (their kind).
    points DOUBLE NOT NULL, -- Its errors for each 100 items of the corpus.
    errors INTEGER NOT NULL, -- Its errors.
    items INTEGER, -- The items with this value; NULL for a kind of error.
    title VARCHAR NOT NULL, -- What "by" is, in plain words.
    "where" VARCHAR -- The condition on the view words that selects these items; NULL for pooled values and for errors on no gold word.
);

-- The rows of the view budget.
CREATE TABLE budget_lines (
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    system VARCHAR NOT NULL, -- The name of the system.
    cause VARCHAR NOT NULL, -- Such as segmentation, tags, arc_length, one of your columns, overlap or floor.
    kind VARCHAR NOT NULL, -- counted, estimated, overlap or floor, which add up to the total; or measured, which stands beside them.
    points DOUBLE NOT NULL, -- Errors for each 100 items that would go if every word were at the reference, all else unchanged.
    low DOUBLE, -- The lower end of its 95% interval.
    high DOUBLE, -- The upper end.
    reference VARCHAR, -- The level that the cause is set against.
    title VARCHAR NOT NULL, -- The cause in plain words.
    p_value DOUBLE, -- Two-sided, for an estimated line, adjusted by Holm's method for the output's estimated lines.
    points_without_tags DOUBLE, -- The cost if the system's own tags are not adjusted for, which includes what passes through them.
    low_without_tags DOUBLE, -- The lower end of its 95% interval.
    high_without_tags DOUBLE, -- The upper end.
    "where" VARCHAR, -- The condition on the view words that selects the words that the cause bears on.
    ordinal INTEGER NOT NULL, -- From 1: counted lines, estimated ones by cost, then overlap and floor.
    PRIMARY KEY (corpus, system, cause, kind)
);

-- The rows of the view budget_levels.
CREATE TABLE cause_levels (
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    system VARCHAR NOT NULL, -- The name of the system.
    cause VARCHAR NOT NULL, -- As in budget.
    level VARCHAR NOT NULL, -- Such as arc length 3 to 5, or NOUN with Case=Gen.
    is_reference BOOLEAN NOT NULL, -- Whether the other levels are set against this one.
    tokens INTEGER NOT NULL, -- The items at this level, without those whose error is forced.
    errors INTEGER NOT NULL, -- Those of them that are wrong.
    points DOUBLE NOT NULL, -- The cost of this level alone. It may be negative.
    "where" VARCHAR NOT NULL, -- The condition on the view words that selects the level.
    ordinal INTEGER NOT NULL -- Orders the levels of an output.
);

-- The rows of the view budget_gaps.
CREATE TABLE gap_lines (
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    system VARCHAR NOT NULL, -- The name of the system; of its first seed, if it has several, which are averaged.
    other VARCHAR NOT NULL, -- The system that it is set against.
    cause VARCHAR NOT NULL, -- As in budget.
    points DOUBLE NOT NULL, -- What the cause costs the system, less what it costs the other.
    low DOUBLE, -- The lower end of its 95% interval.
    high DOUBLE, -- The upper end.
    kind VARCHAR NOT NULL, -- counted, estimated, overlap or floor.
    title VARCHAR NOT NULL, -- The cause in plain words.
    p_value DOUBLE, -- Two-sided, adjusted by Holm's method for the pair's counted and estimated lines.
    total DOUBLE NOT NULL, -- The whole gap, to which the pair's lines add up.
    "where" VARCHAR, -- The condition on the view words that selects the words that the cause bears on.
    ordinal INTEGER NOT NULL, -- From 1: counted lines, estimated ones by size, then overlap and floor.
    PRIMARY KEY (corpus, system, other, cause)
);

-- The rows of the view hypotheses.
CREATE TABLE hypothesis_tests (
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    system VARCHAR NOT NULL, -- The name of the system.
    name VARCHAR NOT NULL, -- The name that you gave the hypothesis.
    tokens INTEGER NOT NULL, -- The labelled words that it selects.
    error_rate DOUBLE, -- The share of them that are wrong.
    points DOUBLE, -- Errors for each 100 items that would go if these words were as easy as others that are alike in the controls.
    low DOUBLE, -- The lower end of its 95% interval.
    high DOUBLE, -- The upper end.
    p_value DOUBLE, -- Two-sided, adjusted by Holm's method for the output's hypotheses.
    p_unadjusted DOUBLE, -- The same for this hypothesis alone.
    errors INTEGER NOT NULL, -- The selected words that are wrong.
    other_error_rate DOUBLE, -- The share of wrong words among the labelled words that it does not select.
    raw_points DOUBLE, -- The cost without any control.
    controls VARCHAR, -- What the cost is adjusted for.
    "where" VARCHAR NOT NULL, -- The condition on the view words.
    reason VARCHAR, -- Why there is no cost, where there is none.
    PRIMARY KEY (corpus, system, name)
);
