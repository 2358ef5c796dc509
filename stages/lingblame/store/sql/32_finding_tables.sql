-- What the analyses conclude. The view findings ranks these rows.
CREATE TABLE stated_findings (
    corpus VARCHAR, -- The name of the corpus; NULL for a finding that spans corpora.
    task VARCHAR, -- For a finding that spans corpora, their task.
    system VARCHAR, -- The name of the system; NULL for a finding on the whole corpus or study.
    kind VARCHAR NOT NULL, -- Such as budget, gap, slice, hypothesis, comparison, encoding, study or warning.
    ordinal INTEGER NOT NULL, -- Orders the findings of one analysis.
    text VARCHAR NOT NULL, -- The finding in plain words.
    other VARCHAR, -- The system that it is set against.
    estimate DOUBLE, -- The figure that the text gives.
    low DOUBLE, -- The lower end of its 95% interval.
    high DOUBLE, -- The upper end.
    p_value DOUBLE, -- The p-value behind it, where there is one.
    "where" VARCHAR, -- The condition on the view words that selects its examples.
    cost DOUBLE, -- The points that it accounts for.
    topic VARCHAR -- What it is about within its kind, such as a cause or a slice.
);
