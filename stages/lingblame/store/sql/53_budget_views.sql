-- Where the points go, by counting. Within each "by", an output's rows add up to its total.
CREATE VIEW losses AS
SELECT task, corpus, language, system, "by", value, points, errors, items, title, "where"
FROM system_losses JOIN corpora USING (corpus)
ORDER BY corpus, system, "by", points DESC, value;

-- How many points each cause costs. An output's rows add up to its total, apart from those that are measured.
CREATE VIEW budget AS
SELECT task, corpus, language, system, cause, kind, points, low, high, reference, title, p_value,
    points_without_tags, low_without_tags, high_without_tags, total, "where", ordinal
FROM budget_lines JOIN budget_totals USING (corpus, system) JOIN corpora USING (corpus)
ORDER BY corpus, system, ordinal;

-- The levels of each estimated cause, with their error rates and costs.
CREATE VIEW budget_levels AS
SELECT task, corpus, language, system, cause, level, is_reference, tokens, errors,
    errors / tokens AS error_rate, -- errors / tokens, without adjustment.
    points, "where", ordinal
FROM cause_levels JOIN corpora USING (corpus)
ORDER BY corpus, system, ordinal;

-- Why one system loses more points than another: all pairs of up to six systems, else each against the best.
CREATE VIEW budget_gaps AS
SELECT task, corpus, language, system, other, cause, points, low, high, kind, title, p_value, total, "where", ordinal
FROM gap_lines JOIN corpora USING (corpus)
ORDER BY corpus, system, other, ordinal;

-- Your own hypotheses, each with its cost after adjusting for the budget's other causes and your controls.
CREATE VIEW hypotheses AS
SELECT task, corpus, language, system, name, tokens, error_rate, points, low, high, p_value, p_unadjusted,
    errors, other_error_rate, raw_points, controls, "where", reason
FROM hypothesis_tests JOIN corpora USING (corpus)
ORDER BY corpus, system, name;
