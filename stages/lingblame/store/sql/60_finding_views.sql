-- What the report says first: for each system, corpus and study, the warnings and then the costliest findings.
CREATE VIEW findings AS
SELECT coalesce(corpora.task, stated_findings.task) AS task, -- The task.
    corpus, language, system,
    row_number() OVER (
        PARTITION BY corpus, system ORDER BY kind <> 'warning', cost DESC NULLS LAST, ordinal, kind, text
    ) AS rank, -- From 1, among the findings on the same system, corpus or study.
    kind, text, estimate, low, high, p_value, "where", cost, other, topic
FROM stated_findings LEFT JOIN corpora USING (corpus)
ORDER BY corpus NULLS FIRST, system NULLS FIRST, rank;
