-- 95% intervals for error rates, scores and the classifier's F1, by resampling documents or sentences.
CREATE VIEW intervals AS
SELECT task, corpus, language, system, statistic, value, low, high, reason, unit, units
FROM (FROM score_intervals UNION ALL BY NAME FROM classifier_intervals)
JOIN corpora USING (corpus)
LEFT JOIN resampling USING (corpus);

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

-- The correlation of each gain with MFE, with one point for each language, where there are at least 5.
-- The row (classifier, f1, len_freq) is delta_f1 before correction, and corrected_gain after it.
CREATE VIEW gain_correlations AS
WITH points AS (
    SELECT task, learner, measure, control, mfe, corrected, CASE WHEN corrected THEN gain ELSE uncorrected_gain END AS y
    FROM gain_by_language, (VALUES (false), (true)) AS kinds (corrected)
), fits AS (
    SELECT task, learner, measure, control, corrected, count(*) AS languages, avg(y) AS mean_gain,
        stddev_samp(y) / sqrt(count(*)) AS mean_gain_se,
        CASE WHEN count(*) >= 5 AND isfinite(corr(mfe, y)) THEN least(greatest(corr(mfe, y), -1), 1) END AS r
    FROM points
    GROUP BY task, learner, measure, control, corrected
)
SELECT task, learner, measure, control,
    corrected, -- Whether the gain is over the permutation null, and not over the control's features.
    languages, -- Points.
    mean_gain, -- The mean gain over the languages.
    mean_gain_se, -- Its standard error over languages; NULL for one language.
    r, -- Pearson's correlation with MFE. NULL with fewer than 5 languages, or if either is constant.
    tanh(atanh(r) - 1.959964 / sqrt(greatest(languages - 3, 1))) AS low, -- The lower end of its 95% interval over languages, by Fisher's z.
    tanh(atanh(r) + 1.959964 / sqrt(greatest(languages - 3, 1))) AS high -- The upper end.
FROM fits
ORDER BY task, learner, measure, control, corrected;

-- The slices on which a system fails more than elsewhere, at a false discovery rate of 5%.
CREATE VIEW slices AS
SELECT task, corpus, language, system, rank, slice, terms, tokens, errors, error_rate, low, high, lift,
    error_share, excess, excess_p_value, p_value, q_value, system_slices.words, top_word, top_word_share,
    description, "where", expected_error_rate, cost, cost_low, cost_high, adjusted_q_value, is_finding
FROM system_slices JOIN corpora USING (corpus)
ORDER BY corpus, system, rank;

-- Features that look hard because of one word.
CREATE VIEW word_slices AS
SELECT task, corpus, language, system, slice, word, tokens, error_rate,
    word_tokens, word_error_rate, error_rate_without_word, "where"
FROM system_word_slices JOIN corpora USING (corpus)
ORDER BY corpus, system, slice;

-- Errors by one property of the gold word or its arc. For parsers, head errors stand apart from label errors.
CREATE VIEW breakdowns AS
SELECT task, corpus, language, system, dimension, value, ordinal, tokens, errors,
    head_only_errors, label_only_errors, head_and_label_errors, error_rate, low, high, predicted, precision,
    forced_errors, "where"
FROM system_breakdowns JOIN corpora USING (corpus)
ORDER BY corpus, system, dimension, ordinal;

-- The confusion matrix of labels, such as relations.
CREATE VIEW confusions AS
SELECT task, corpus, language, system, relation, predicted_relation, tokens, right_heads,
    relation AS label, -- The gold label: relation, under the name that it has in the view words.
    predicted_relation AS predicted_label, -- The system's.
    errors, "where"
FROM system_confusions JOIN corpora USING (corpus);

-- Paired tests of every two outputs, against the original gold.
CREATE VIEW comparisons AS
SELECT task, corpus, language, system, other, metric, difference, low, high, p_value, p_adjusted
FROM system_pairs JOIN corpora USING (corpus);

-- The ranking of each corpus's outputs, with ties, against the original gold.
CREATE VIEW ranking AS
SELECT task, corpus, language, system, metric, score, place, rank, worst_rank
FROM system_ranks JOIN corpora USING (corpus)
ORDER BY corpus, metric, place, system;

-- Paired tests with each parser's seeds taken together, in corpora where a parser has several.
CREATE VIEW seed_comparisons AS
SELECT task, corpus, language, system, other, metric, difference, low, high, p_value, p_adjusted
FROM seed_pairs JOIN corpora USING (corpus);

-- The ranking with each parser's seeds taken together, in corpora where a parser has several.
CREATE VIEW seed_ranking AS
SELECT task, corpus, language, system, metric, score, place, rank, worst_rank, seeds, seed_sd, lowest, highest
FROM seed_ranks JOIN corpora USING (corpus)
ORDER BY corpus, metric, place, system;

-- The slices on which a system and the corpus's best differ more than elsewhere.
CREATE VIEW differing_slices AS
SELECT task, corpus, language, system, other, rank, slice, terms, tokens, error_rate, baseline_error_rate,
    difference, difference_elsewhere, p_value, q_value,
    description, "where", cost
FROM slice_differences JOIN corpora USING (corpus)
ORDER BY corpus, system, rank;

-- The slices that gain (difference below 0) or lose under each encoding, on output converted back to UD or, with no way back, on the shared arcs.
CREATE VIEW encoding_slices AS
SELECT task, corpus, language, system, parser, encoding, rank, slice, terms, encoding_differences.tokens,
    error_rate, baseline_error_rate, difference, difference_elsewhere, p_value, q_value,
    description, "where", cost, comparison
FROM encoding_differences JOIN systems USING (corpus, system) JOIN corpora USING (corpus)
ORDER BY corpus, system, rank;

-- The encoding to train each parser on, for each treebank.
CREATE VIEW recommendations AS
SELECT task, corpus, language, system, parser, recommended, verdict, candidate, encodings, seeds,
    dev_gain, test_gain, low, high, sentence_low, sentence_high, seed_sd, baseline_seed_sd, comparison
FROM encoding_choices JOIN systems USING (corpus, system) JOIN corpora USING (corpus)
ORDER BY corpus, parser;

-- The words that nearly all systems get wrong: hard cases, or mistakes in gold.
CREATE VIEW hard_tokens AS
SELECT task, corpus, language, sentence, position, form, lemma, upos, feats, head, relation,
    systems, wrong, consensus_head, consensus_relation, consensus
FROM hard_words
JOIN corpora USING (corpus)
JOIN tokens USING (corpus, sentence, position)
LEFT JOIN (FROM trees WHERE encoding = 'orig') USING (corpus, sentence, position)
ORDER BY corpus, sentence, position;
