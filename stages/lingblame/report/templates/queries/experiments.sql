-- What was measured by running a system again.

-- name: experiments
FROM experiments WHERE corpus = $corpus;

-- name: experiment_examples
SELECT examples.*, title FROM internal.experiment_examples AS examples
JOIN (FROM internal.measurements WHERE kind = 'measured') USING (corpus, system, name)
WHERE corpus = $corpus ORDER BY system, points DESC, name, ordinal;

-- name: experiment_lines
SELECT corpus, system, name, unnest(string_split(budget_lines, ' ')) AS line FROM internal.measurements WHERE points IS NOT NULL;
