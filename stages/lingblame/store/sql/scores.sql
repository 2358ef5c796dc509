-- The task's scores for each system, the headline first. A system with several runs has their mean, and each run has rows as well.
-- Key: corpus, system, metric.
CREATE TABLE scores (
    task VARCHAR, -- From corpora.
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    language VARCHAR, -- From corpora.
    system VARCHAR NOT NULL, -- The name of the system, unique within the corpus.
    metric VARCHAR COLLATE NOCASE, -- Such as las or wer. Scores by type, such as f1:PER, have no interval.
    value DOUBLE, -- On its field's scale; for an F1 or an accuracy, 200 * correct / (gold + predicted). NULL if there is nothing to score.
    correct INTEGER, -- For an F1 or an accuracy, the items that the system has right. The counts are NULL for a mean over runs.
    gold INTEGER, -- Items in gold.
    predicted INTEGER, -- For an F1, the items in the output; for an accuracy, the same as gold.
    parser VARCHAR, -- From systems.
    encoding VARCHAR, -- From systems.
    seed INTEGER, -- From systems.
    title VARCHAR, -- The metric's name in a text.
    higher_is_better BOOLEAN, -- False for an error rate or a penalty.
    is_tracked BOOLEAN, -- Whether dvc metrics diff shows it.
    run_of VARCHAR -- From systems.
);

-- 95% intervals for error rates, scores and any classifier's F1, over documents or sentences, and any training runs.
-- Key: corpus, system, statistic.
CREATE TABLE intervals (
    task VARCHAR, -- From corpora.
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    language VARCHAR, -- From corpora.
    system VARCHAR NOT NULL, -- The name of the system.
    statistic VARCHAR COLLATE NOCASE, -- error_rate, unforced_error_rate (without words that had no way to be right), a metric of scores, or f1_full, f1_control or delta_f1.
    value DOUBLE, -- Its value on the corpus.
    low DOUBLE, -- The lower end of its 95% interval.
    high DOUBLE, -- The upper end.
    reason VARCHAR, -- Why there is no interval, where there is none.
    unit VARCHAR, -- From corpora.
    units INTEGER -- From corpora.
);

-- The ranking of each corpus's systems, with ties, against the original gold. The runs of a system count as one. The headline metric comes first, by place.
-- Key: corpus, metric, system.
CREATE TABLE ranking (
    task VARCHAR, -- From corpora.
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    language VARCHAR, -- From corpora.
    system VARCHAR NOT NULL, -- The name of the system.
    metric VARCHAR COLLATE NOCASE, -- As in scores, or token_accuracy: the percentage of labelled words that are right.
    score DOUBLE, -- The mean over the seeds, against the original gold.
    place INTEGER, -- The place by score, from 1.
    rank INTEGER, -- 1 plus the number of systems that are better at p_adjusted <= 0.05.
    worst_rank INTEGER, -- The number of systems, less those that are worse at p_adjusted <= 0.05.
    seeds INTEGER, -- Outputs behind the mean.
    seed_sd DOUBLE, -- The standard deviation of their scores; NULL for one.
    lowest DOUBLE, -- The worst seed's score; NULL for one seed.
    highest DOUBLE -- The best seed's score; NULL for one seed.
);

-- Paired tests of every two systems in ranking, in both orders. An output in another encoding is converted back first.
-- Key: corpus, metric, system, other.
CREATE TABLE comparisons (
    task VARCHAR, -- From corpora.
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    language VARCHAR, -- From corpora.
    system VARCHAR NOT NULL, -- The name of the system.
    other VARCHAR, -- The system that it is compared with.
    metric VARCHAR COLLATE NOCASE, -- As in scores, or token_accuracy: the percentage of labelled words that are right.
    difference DOUBLE, -- The system's score less the other's, in points, both against the original gold.
    low DOUBLE, -- The lower end of its 95% interval over sentences and any seeds. NULL with fewer than 30 sentences.
    high DOUBLE, -- The upper end.
    p_value DOUBLE, -- Two-sided: by swapping the two outputs on random sentences, or with few documents or several runs by Student's t.
    p_adjusted DOUBLE -- The same, adjusted for all pairs in the corpus and metric.
);

-- The ranking by the unweighted mean over a task's corpora. The runs of a system are averaged first.
-- A missing or refused submission scores 0, unless lower is better. A run that was never planned does not.
-- Key: task, scope, metric, system.
-- Sorted by: task, scope, metric, place, system.
CREATE TABLE study_ranking (
    task VARCHAR, -- The task whose corpora are averaged.
    metric VARCHAR COLLATE NOCASE, -- As in scores, or token_accuracy: the percentage of labelled words that are right.
    system VARCHAR NOT NULL, -- The name of the system.
    score DOUBLE, -- The mean over the corpora, against the original gold.
    place INTEGER, -- The place by score, from 1. NULL for a system that was not run on the same corpora as the others.
    rank INTEGER, -- 1 plus the number of systems that are better at p_adjusted <= 0.05.
    worst_rank INTEGER, -- The number of systems, less those that are worse at p_adjusted <= 0.05.
    corpora INTEGER, -- The corpora behind the mean.
    missing INTEGER, -- Those of them in which the system has no score.
    scope VARCHAR -- all (of the task's corpora) or shared (only those on which every system has a score).
);

-- Paired tests of the scores in study_ranking, in both orders. Text and training runs vary independently in each corpus.
-- Key: task, scope, metric, system, other.
CREATE TABLE study_comparisons (
    task VARCHAR, -- The task whose corpora are averaged.
    metric VARCHAR COLLATE NOCASE, -- As in scores, or token_accuracy: the percentage of labelled words that are right.
    system VARCHAR NOT NULL, -- The name of the system.
    other VARCHAR, -- The system that it is compared with.
    difference DOUBLE, -- The system's mean score less the other's, in points.
    low DOUBLE, -- The lower end of its 95% interval. NULL if a corpus has fewer than 30 sentences.
    high DOUBLE, -- The upper end.
    p_value DOUBLE, -- Two-sided, by swapping the two outputs on random sentences.
    p_adjusted DOUBLE, -- The same, adjusted for all pairs in the task and metric.
    scope VARCHAR -- As in study_ranking.
);

-- How often each system is wrong.
CREATE VIEW error_rates AS
SELECT task, corpus, language, system, tokens, errors,
    mean_loss AS error_rate, -- The share of labelled words that are wrong, or their mean loss if that is continuous. Mis-tokenised words count in neither part, but their dependents count as errors; intervals has unforced_error_rate without those.
    unaligned, parser, encoding, seed, run_of
FROM systems JOIN corpora USING (corpus);
