-- Where format 1 keeps the rows of this study's tables. store/sql/migration.sql gives this file's form.

-- table: morphology_gain
FROM format_1.morphology_gain
LEFT JOIN (
    SELECT corpus, system, permutations, null_sd, p_value
    FROM format_1.null_gains WHERE learner = 'classifier' AND control = 'len_freq'
) USING (corpus, system)
LEFT JOIN (
    SELECT corpus, system, null_sd AS null_sd_beyond_pos, p_value AS p_value_beyond_pos
    FROM format_1.null_gains WHERE learner = 'classifier' AND control = 'pos_len_freq'
) USING (corpus, system)
ORDER BY corpus, system;

-- table: feature_importance
FROM (SELECT *, 'U:POS=' || upos AS feature FROM format_1.pos_importance WHERE importance IS NOT NULL)
FULL JOIN (SELECT * RENAME (frequency AS selection_frequency) FROM format_1.selections) USING (corpus, system, feature)
ORDER BY corpus, system, feature;

-- table: morphology_by_language
SELECT *, COLUMNS('(.*)_without_tags') AS '\1_with_indirect', 1 AS definition FROM format_1.morphology_by_language;
