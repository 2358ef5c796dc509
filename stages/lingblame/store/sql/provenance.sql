-- What a reader of the results should know about the inputs.
CREATE TABLE notes (
    corpus VARCHAR, -- The corpus.
    system VARCHAR, -- The system, or NULL for a note on the whole corpus.
    note VARCHAR, -- One sentence.
    undermines BOOLEAN, -- Whether the scores mislead without it.
    points DOUBLE -- How far the score would move if the fault were mended, where that is known.
);

-- Submissions that could not be read or do not fit the gold file. They appear in no other table but sources.
-- Key: corpus, system.
CREATE TABLE failures (
    corpus VARCHAR NOT NULL, -- The corpus.
    system VARCHAR NOT NULL, -- The system.
    reason VARCHAR -- File, line and cause.
);

-- Every input file.
CREATE TABLE sources (
    corpus VARCHAR, -- The corpus that it serves.
    role VARCHAR, -- What it is, such as gold, train, system, submission, reference or tagger.
    system VARCHAR, -- The system, for an output.
    name VARCHAR, -- Its path or address, with the archive member.
    sha256 VARCHAR -- The checksum of its bytes.
);

-- The study's parameters, with defaults filled in.
-- Key: key.
CREATE TABLE parameters (
    key VARCHAR, -- The path in params.yaml, such as classifier.trees.
    value VARCHAR -- The value as text.
);

-- The software that built this database.
-- Key: package.
CREATE TABLE versions (
    package VARCHAR, -- The name of the distribution.
    version VARCHAR -- Its version.
);

-- The format of this database.
-- Key: version.
CREATE TABLE schema_version (
    version INTEGER -- Raised when a release changes what is stored.
);
