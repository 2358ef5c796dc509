-- What each experiment found, before the budget's estimate is set beside it. Key: corpus, system, name, kind.
CREATE TABLE internal.measurements (
    task VARCHAR, -- From corpora.
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    language VARCHAR, -- From corpora.
    system VARCHAR NOT NULL, -- The name of the system. Several runs are averaged.
    name VARCHAR, -- Such as gold_tags, common_words, more_data, or the name of your rewrite.
    cause VARCHAR, -- The cause that it tests.
    kind VARCHAR, -- measured, or forecast for the next doubling of the training data. A reference is no gain, but stands beside one.
    points DOUBLE, -- The gain, in the budget's points, against the placebo if there is one. It is never scaled up for the words that could not be swapped.
    low DOUBLE, -- The lower end of its 95% interval.
    high DOUBLE, -- The upper end.
    p_value DOUBLE, -- Two-sided, and adjusted by Holm's method for the system's other measurements.
    rewrite_gain DOUBLE, -- For your rewrite with a placebo, its gain against the original words.
    rewrite_gain_low DOUBLE, -- The lower end of its 95% interval.
    rewrite_gain_high DOUBLE, -- The upper end.
    placebo_gain DOUBLE, -- The placebo's gain against the original words.
    placebo_gain_low DOUBLE, -- The lower end of its 95% interval.
    placebo_gain_high DOUBLE, -- The upper end.
    words INTEGER, -- The words that were swapped or rewritten; for another experiment, those that were compared.
    coverage DOUBLE, -- For a swap, the share of the words or names with its property that could be swapped. For inflection, the share of nouns, verbs, adjectives and auxiliaries that have rival forms.
    reason VARCHAR, -- Why it was not run, if it was not.
    title VARCHAR, -- The change, in plain words.
    method VARCHAR, -- What was compared.
    budget_lines VARCHAR -- The budget's lines or parts that together estimate the same gain, separated by spaces.
);

-- Sentences in both arms of an experiment, with the system's wrong answers. Key: corpus, system, name, ordinal.
CREATE TABLE internal.experiment_examples (
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    system VARCHAR NOT NULL, -- The name of the system.
    name VARCHAR, -- As in experiments.
    ordinal INTEGER, -- From 1. Each sentence has its control and then its treatment.
    sentence INTEGER, -- The number of the gold sentence, from 1.
    arm VARCHAR, -- What the system was given, such as placebo or gold words.
    text VARCHAR, -- The words, with those that were changed in brackets.
    errors INTEGER, -- The system's errors in the sentence.
    answers VARCHAR -- Its wrong answers, each with the right one.
);

-- What a change gains when the system is run again, beside the budget's estimate. Key: corpus, system, name, kind.
CREATE VIEW experiments AS
WITH lines AS (
    SELECT corpus, system, cause AS line, coalesce(points_with_indirect, points) AS cost,
        coalesce(low_with_indirect, low) AS least, coalesce(high_with_indirect, high) AS most
    FROM budget
    UNION
    SELECT corpus, system, part, coalesce(part_points_with_indirect, part_points),
        coalesce(part_low_with_indirect, part_low), coalesce(part_high_with_indirect, part_high)
    FROM budget_levels WHERE cause = 'morphology'
), estimates AS (
    SELECT corpus, system, name, kind, sum(cost) AS cost,
        sum(cost) - sqrt(sum((cost - least) ** 2)) AS least, sum(cost) + sqrt(sum((most - cost) ** 2)) AS most
    FROM internal.measurements JOIN lines USING (corpus, system)
    WHERE list_contains(string_split(budget_lines, ' '), line)
    GROUP BY ALL
)
SELECT measurements.* EXCLUDE (budget_lines),
    cost * coalesce(coverage, 1) AS estimate, -- What the budget charges for the same thing, with what is indirect. For a swap, it is scaled down to the coverage.
    least * coalesce(coverage, 1) AS estimate_low, -- The lower end of its 95% interval.
    most * coalesce(coverage, 1) AS estimate_high, -- The upper end.
    low > estimate_high OR high < estimate_low AS disagrees -- Whether the two intervals are apart.
FROM internal.measurements LEFT JOIN estimates USING (corpus, system, name, kind)
ORDER BY corpus, system, coalesce(rewrite_gain, points) DESC NULLS LAST, name, kind;
