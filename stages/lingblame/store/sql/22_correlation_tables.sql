-- The correlations of sections 5.1 and 5.2 of Bollmann and Søgaard (2021), over outputs in the encoding orig.
CREATE TABLE correlations (
    task VARCHAR NOT NULL, -- The task, or all.
    x VARCHAR NOT NULL, -- error_rate or mfe.
    y VARCHAR NOT NULL, -- f1_full or delta_f1.
    unit VARCHAR NOT NULL, -- What a point is: a system's output, or a language's mean over outputs.
    n INTEGER NOT NULL, -- Points.
    r DOUBLE, -- Pearson's correlation.
    p DOUBLE, -- Its two-sided p-value, for languages only: the outputs of one corpus are not independent.
    reason VARCHAR, -- Why r is NULL, where it is.
    PRIMARY KEY (task, x, y, unit)
);
