-- The schemes study.

-- name: encodings
SELECT *, len(lost_sentences) AS failed_sentences, coalesce(same_arc_percent < 100, affected_percent > 0) AS is_changed,
    dense_rank() OVER (ORDER BY encoding_order(encoding)) AS "order"
FROM encodings ORDER BY corpus, "order";

-- name: lost_sentences
SELECT encoding, sentence, sent_id, text, count(*) OVER () AS total
FROM (SELECT corpus, encoding, unnest(lost_sentences) AS sentence FROM encodings WHERE corpus = $corpus) AS lost
JOIN sentences USING (corpus, sentence)
ORDER BY length(text), sentence, encoding
LIMIT 50;

-- name: encoding_scores
-- Tables 2, 3, 4 and 7.
FROM (
    PIVOT (SELECT corpus, parser, encoding, metric, value FROM scores WHERE parser IS NOT NULL)
    ON metric IN ('las', 'las_no_punct', 'cnc', 'core', 'non_core', 'function') USING avg(value)
)
JOIN (SELECT corpus, parser, encoding, count(seed) AS seeds FROM systems GROUP BY ALL) USING (corpus, parser, encoding)
LEFT JOIN encoding_effects USING (corpus, parser, encoding)
ORDER BY corpus, parser, encoding_order(encoding);

-- name: regressions
FROM regressions
ORDER BY other_parser IS NOT NULL, predictor <> 'dlm_ratio', predictor, parser, other_parser, encoding_order(encoding);

-- name: recommendations
FROM recommendations ORDER BY corpus, parser, comparison DESC;

-- name: encoding_slices
SELECT * REPLACE (coalesce(description, slice) AS slice)
FROM encoding_slices
JOIN (SELECT corpus, parser, min(coalesce(run_of, system)) AS orig FROM systems WHERE encoding = 'orig' GROUP BY ALL) USING (corpus, parser)
ORDER BY corpus, rank, q_value, parser, encoding;

-- name: encoding_comparisons
FROM encoding_comparisons
WHERE metric = CASE WHEN comparison = 'shared_arcs' THEN 'uas' ELSE 'las' END
ORDER BY corpus, parser, encoding_order(encoding), comparison DESC;

-- name: encoding_budget
SELECT * REPLACE (coalesce(title, replace(cause, '_', ' ')) AS title, coalesce(kind, cause) AS kind)
FROM encoding_budget LEFT JOIN (
    SELECT corpus, cause, min(title) AS title, min(kind) AS kind FROM budget GROUP BY ALL
) USING (corpus, cause)
WHERE corpus = $corpus
ORDER BY parser, encoding_order(encoding), cause = 'general', abs(points) DESC, cause;
