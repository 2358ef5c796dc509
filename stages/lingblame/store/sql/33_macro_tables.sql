-- The ranking by the unweighted mean over a task's corpora. A parser's seeds are averaged first.
-- A missing or refused submission scores 0, unless lower is better. A run that was never planned does not.
CREATE TABLE macro_ranking (
    task VARCHAR NOT NULL, -- The task whose corpora are averaged.
    metric VARCHAR NOT NULL, -- As in scores, or token_accuracy: the percentage of labelled words that are right.
    system VARCHAR NOT NULL, -- The name of the system; of its first seed, if it has several.
    score DOUBLE NOT NULL, -- The mean over the corpora, against the original gold.
    place INTEGER, -- The place by score, from 1. NULL for a system that was not run on the same corpora as the others.
    rank INTEGER, -- 1 plus the number of systems that are better at p_adjusted <= 0.05.
    worst_rank INTEGER, -- The number of systems, less those that are worse at p_adjusted <= 0.05.
    corpora INTEGER NOT NULL, -- The corpora behind the mean.
    missing INTEGER NOT NULL, -- Those of them in which the system has no score.
    PRIMARY KEY (task, metric, system)
);

-- Paired tests of the scores in macro_ranking, in both orders. Sentences are resampled within each corpus; seeds are not.
CREATE TABLE macro_comparisons (
    task VARCHAR NOT NULL, -- The task whose corpora are averaged.
    metric VARCHAR NOT NULL, -- As in scores, or token_accuracy: the percentage of labelled words that are right.
    system VARCHAR NOT NULL, -- The name of the system; of its first seed, if it has several.
    other VARCHAR NOT NULL, -- The system that it is compared with.
    difference DOUBLE NOT NULL, -- The system's mean score less the other's, in points.
    low DOUBLE, -- The lower end of its 95% interval. NULL if a corpus has fewer than 30 sentences.
    high DOUBLE, -- The upper end.
    p_value DOUBLE NOT NULL, -- Two-sided, by swapping the two outputs on random sentences.
    p_adjusted DOUBLE NOT NULL, -- The same, adjusted for all pairs in the task and metric.
    PRIMARY KEY (task, metric, system, other)
);

-- As macro_ranking, over only those corpora on which every system has a score.
CREATE TABLE shared_ranking (
    task VARCHAR NOT NULL, -- The task whose corpora are averaged.
    metric VARCHAR NOT NULL, -- As in scores, or token_accuracy: the percentage of labelled words that are right.
    system VARCHAR NOT NULL, -- The name of the system; of its first seed, if it has several.
    score DOUBLE NOT NULL, -- The mean over the corpora, against the original gold.
    place INTEGER, -- The place by score, from 1.
    rank INTEGER, -- 1 plus the number of systems that are better at p_adjusted <= 0.05.
    worst_rank INTEGER, -- The number of systems, less those that are worse at p_adjusted <= 0.05.
    corpora INTEGER NOT NULL, -- The corpora behind the mean.
    missing INTEGER NOT NULL, -- Always 0.
    PRIMARY KEY (task, metric, system)
);

-- Paired tests of the scores in shared_ranking, in both orders. Sentences are resampled within each corpus; seeds are not.
CREATE TABLE shared_comparisons (
    task VARCHAR NOT NULL, -- The task whose corpora are averaged.
    metric VARCHAR NOT NULL, -- As in scores, or token_accuracy: the percentage of labelled words that are right.
    system VARCHAR NOT NULL, -- The name of the system; of its first seed, if it has several.
    other VARCHAR NOT NULL, -- The system that it is compared with.
    difference DOUBLE NOT NULL, -- The system's mean score less the other's, in points.
    low DOUBLE, -- The lower end of its 95% interval. NULL if a corpus has fewer than 30 sentences.
    high DOUBLE, -- The upper end.
    p_value DOUBLE NOT NULL, -- Two-sided, by swapping the two outputs on random sentences.
    p_adjusted DOUBLE NOT NULL, -- The same, adjusted for all pairs in the task and metric.
    PRIMARY KEY (task, metric, system, other)
);
