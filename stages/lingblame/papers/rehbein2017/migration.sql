-- Where format 1 keeps the rows of this study's tables. store/sql/migration.sql gives this file's form.

-- table: encodings
FROM format_1.dependency_lengths JOIN format_1.entropies USING (task, corpus, language, encoding)
LEFT JOIN (
    SELECT corpus, encoding, las AS round_trip_las, uas AS round_trip_uas, las_no_punct AS round_trip_las_no_punct,
        uas_no_punct AS round_trip_uas_no_punct, affected_percent,
        coalesce(list(sentence ORDER BY sentence) FILTER (sentence IS NOT NULL), []) AS lost_sentences
    FROM format_1.round_trips LEFT JOIN format_1.round_trip_failures USING (corpus, encoding) GROUP BY ALL
) USING (corpus, encoding)
LEFT JOIN (
    SELECT corpus, max(ud_version) AS ud_version,
        max(sentences) FILTER (split = 'train') AS train_sentences, max(words) FILTER (split = 'train') AS train_words,
        max(sentences) FILTER (split = 'dev') AS dev_sentences, max(words) FILTER (split = 'dev') AS dev_words,
        max(sentences) FILTER (split = 'test') AS test_sentences, max(words) FILTER (split = 'test') AS test_words
    FROM format_1.splits GROUP BY corpus
) USING (corpus);

-- table: encoding_slices
SELECT * EXCLUDE (comparison), comparison FROM format_1.encoding_slices;

-- table: encoding_slices
SELECT *, 'way_back' AS comparison FROM format_1.encoding_slices;

-- table: recommendations
SELECT * EXCLUDE (comparison), comparison FROM format_1.recommendations;

-- table: recommendations
SELECT *, 'way_back' AS comparison FROM format_1.recommendations;

-- table: regressions
FROM format_1.regressions UNION ALL BY NAME
SELECT * RENAME (rho AS r), 'cnc_change' AS predictor FROM format_1.parser_correlations;

-- table: encoding_budget
SELECT * REPLACE (replace(cause, 'annotation', 'rare_construction') AS cause), 1 AS definition FROM format_1.encoding_budget;
