-- Paired tests of every two outputs, in both orders. An output in another encoding is converted back first.
-- The key is (corpus, metric, system, other).
CREATE TABLE system_pairs (
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    metric VARCHAR NOT NULL, -- As in scores, or token_accuracy: the percentage of labelled words that are right.
    system VARCHAR NOT NULL, -- The name of the system.
    other VARCHAR NOT NULL, -- The system that it is compared with.
    difference DOUBLE NOT NULL, -- The system's score less the other's, in points, both against the original gold.
    low DOUBLE, -- The lower end of its 95% paired bootstrap interval. NULL with fewer than 30 sentences.
    high DOUBLE, -- The upper end.
    p_value DOUBLE NOT NULL, -- Two-sided, by swapping the two outputs on random documents or sentences.
    p_adjusted DOUBLE NOT NULL -- The same, adjusted for all pairs in the corpus and metric.
);

-- The ranking of a corpus's outputs, with ties. An output in another encoding is converted back first.
CREATE TABLE system_ranks (
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    metric VARCHAR NOT NULL, -- As in scores, or token_accuracy: the percentage of labelled words that are right.
    system VARCHAR NOT NULL, -- The name of the system.
    score DOUBLE NOT NULL, -- The score against the original gold.
    place INTEGER NOT NULL, -- The place by score, from 1.
    rank INTEGER NOT NULL, -- 1 plus the number of systems that are better at p_adjusted <= 0.05.
    worst_rank INTEGER NOT NULL, -- The number of systems, less those that are worse at p_adjusted <= 0.05.
    PRIMARY KEY (corpus, metric, system)
);

-- As system_pairs, for means over seeds, in corpora where a parser has several. The key is (corpus, metric, system, other).
CREATE TABLE seed_pairs (
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    metric VARCHAR NOT NULL, -- As in scores, or token_accuracy: the percentage of labelled words that are right.
    system VARCHAR NOT NULL, -- The name of the first seed, which stands for all.
    other VARCHAR NOT NULL, -- The system that it is compared with.
    difference DOUBLE NOT NULL, -- The system's mean score less the other's, in points.
    low DOUBLE, -- The lower end of its 95% interval over sentences and seeds. NULL with fewer than 30 sentences.
    high DOUBLE, -- The upper end.
    p_value DOUBLE, -- Two-sided, from the same variance.
    p_adjusted DOUBLE -- The same, adjusted by Holm's method for all pairs in the corpus and metric.
);

-- As system_ranks, for means over seeds, in corpora where a parser has several.
CREATE TABLE seed_ranks (
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    metric VARCHAR NOT NULL, -- As in scores, or token_accuracy: the percentage of labelled words that are right.
    system VARCHAR NOT NULL, -- The name of the first seed, which stands for all.
    score DOUBLE NOT NULL, -- The mean over the seeds, against the original gold.
    place INTEGER NOT NULL, -- The place by score, from 1.
    rank INTEGER NOT NULL, -- 1 plus the number of systems that are better at p_adjusted <= 0.05.
    worst_rank INTEGER NOT NULL, -- The number of systems, less those that are worse at p_adjusted <= 0.05.
    seeds INTEGER NOT NULL, -- Outputs behind the mean.
    seed_sd DOUBLE, -- The standard deviation of their scores; NULL for one.
    lowest DOUBLE NOT NULL, -- The worst seed's score.
    highest DOUBLE NOT NULL, -- The best seed's score.
    PRIMARY KEY (corpus, metric, system)
);

-- The best system of each corpus, by the task's headline metric. A parser's seeds count as one system.
CREATE TABLE best_systems (
    corpus VARCHAR PRIMARY KEY, -- The name of the corpus.
    system VARCHAR NOT NULL, -- The name of the system; of its first seed, if it has several.
    metric VARCHAR NOT NULL -- The headline metric.
);

-- The slices on which a system and the corpus's best differ more than elsewhere, at a false discovery rate of 5%.
CREATE TABLE slice_differences (
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    system VARCHAR NOT NULL, -- The name of the system; of its first seed, if it has several.
    other VARCHAR NOT NULL, -- The best system, as in best_systems.
    rank INTEGER NOT NULL, -- From 1, by how far the slice stands out for its size.
    slice VARCHAR NOT NULL, -- Up to three terms joined by &, such as U:Case=Nom & REL=obj.
    terms INTEGER NOT NULL, -- The number of its terms.
    tokens INTEGER NOT NULL, -- Words in the slice that all the compared outputs label, and could get right.
    error_rate DOUBLE NOT NULL, -- The system's error rate on them, as the mean over its seeds.
    baseline_error_rate DOUBLE NOT NULL, -- The same for the other.
    difference DOUBLE NOT NULL, -- error_rate - baseline_error_rate. Below 0, the system is better on the slice.
    difference_elsewhere DOUBLE NOT NULL, -- The same outside the slice.
    p_value DOUBLE NOT NULL, -- The largest of the one-sided tests against 0, the rest of the corpus and each simpler slice.
    q_value DOUBLE NOT NULL, -- The lowest false discovery rate at which the slice is found.
    description VARCHAR, -- The slice in plain words, such as rare nouns with Case=Gen.
    "where" VARCHAR, -- The condition on the view words that selects the slice, whichever outputs label its words.
    cost DOUBLE, -- The points of the gap beyond what difference_elsewhere would give. Below 0, the system gains them.
    PRIMARY KEY (corpus, system, rank)
);

-- The slices that gain or lose under an encoding more than the rest, on output converted back to UD or, with no way back, on the shared arcs.
CREATE TABLE encoding_differences (
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    system VARCHAR NOT NULL, -- The first seed of the parser in this encoding, which stands for all.
    rank INTEGER NOT NULL, -- From 1, by how far the slice stands out for its size.
    slice VARCHAR NOT NULL, -- Up to three terms joined by &, such as U:POS=ADP & REL=case.
    terms INTEGER NOT NULL, -- The number of its terms.
    tokens INTEGER NOT NULL, -- Words in the slice that all the compared outputs label, and could get right.
    error_rate DOUBLE NOT NULL, -- The system's error rate on them, as the mean over its seeds.
    baseline_error_rate DOUBLE NOT NULL, -- The same for the parser trained on orig.
    difference DOUBLE NOT NULL, -- error_rate - baseline_error_rate. Below 0, the system is better on the slice.
    difference_elsewhere DOUBLE NOT NULL, -- The same outside the slice.
    p_value DOUBLE NOT NULL, -- The largest of the one-sided tests against 0, the rest of the corpus and each simpler slice.
    q_value DOUBLE NOT NULL, -- The lowest false discovery rate at which the slice is found.
    description VARCHAR, -- The slice in plain words, such as rare nouns with Case=Gen.
    "where" VARCHAR, -- The condition on the view words that selects the slice, whichever outputs label its words.
    cost DOUBLE, -- The points of the gap beyond what difference_elsewhere would give. Below 0, the system gains them.
    comparison VARCHAR NOT NULL DEFAULT 'way_back', -- As in encoding_choices.
    PRIMARY KEY (corpus, system, rank)
);

-- The encoding to train each parser on: chosen on dev and confirmed on test.
CREATE TABLE encoding_choices (
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    system VARCHAR NOT NULL, -- The first seed of the parser in the encoding orig.
    recommended VARCHAR NOT NULL, -- The candidate if the verdict is gain, else orig.
    verdict VARCHAR NOT NULL, -- gain if dev_gain and low are both above 0, else no clear gain.
    candidate VARCHAR NOT NULL, -- The best encoding on dev, other than orig.
    encodings INTEGER NOT NULL, -- Encodings that were trained, with orig; 8 is all.
    seeds INTEGER NOT NULL, -- Trainings of each. With 1, the interval leaves out luck in training.
    dev_gain DOUBLE NOT NULL, -- The candidate's mean LAS on dev less orig's. The choice biases it upwards.
    test_gain DOUBLE NOT NULL, -- The same on test.
    low DOUBLE, -- The lower end of its 95% interval over sentences and seeds, widened for the choice. NULL with fewer than 30 sentences.
    high DOUBLE, -- The upper end.
    sentence_low DOUBLE, -- The lower end of its 95% interval over sentences alone.
    sentence_high DOUBLE, -- The upper end.
    seed_sd DOUBLE, -- The standard deviation of the candidate's test LAS over seeds.
    baseline_seed_sd DOUBLE, -- The same for orig.
    comparison VARCHAR NOT NULL DEFAULT 'way_back', -- way_back (LAS after converting back) or, for encodings with no way back, shared_arcs (UAS on the words with the same gold head).
    PRIMARY KEY (corpus, system, comparison)
);

-- Words that are wrong in at least 90% of the outputs in the encoding orig. The key is (corpus, sentence, position).
CREATE TABLE hard_words (
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    sentence INTEGER NOT NULL, -- The number of the sentence in the corpus, from 1.
    position INTEGER NOT NULL, -- The word's ID in the sentence, from 1.
    systems INTEGER NOT NULL, -- Outputs that label the word: at least 3, and half of all. Each seed counts.
    wrong INTEGER NOT NULL, -- Those that are wrong on it.
    consensus_head INTEGER, -- For udp, the head of the commonest wrong arc.
    consensus_relation VARCHAR, -- Its relation.
    consensus INTEGER NOT NULL -- Outputs that chose this arc. Where nearly all did, check the gold.
);
