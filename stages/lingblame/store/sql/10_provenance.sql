-- The format of this database.
CREATE TABLE schema_version (
    version INTEGER PRIMARY KEY -- Raised when a release changes what is stored.
);

-- The study's parameters, with defaults filled in.
CREATE TABLE parameters (
    key VARCHAR PRIMARY KEY, -- The path in params.yaml, such as classifier.trees.
    value VARCHAR NOT NULL -- The value as text.
);

-- The software that built this database.
CREATE TABLE versions (
    package VARCHAR PRIMARY KEY, -- The name of the distribution.
    version VARCHAR NOT NULL -- Its version.
);

-- Every input file.
CREATE TABLE sources (
    corpus VARCHAR NOT NULL, -- The corpus that it serves.
    role VARCHAR NOT NULL, -- What it is, such as gold, train, system, submission, reference or tagger.
    system VARCHAR, -- The system, for an output.
    name VARCHAR NOT NULL, -- Its path or address, with the archive member.
    sha256 VARCHAR NOT NULL -- The checksum of its bytes.
);

-- What a reader of the results should know about the inputs.
CREATE TABLE notes (
    corpus VARCHAR NOT NULL, -- The corpus.
    system VARCHAR, -- The system, or NULL for a note on the whole corpus.
    note VARCHAR NOT NULL, -- One sentence.
    undermines BOOLEAN NOT NULL -- Whether the scores mislead without it.
);

-- Submissions that could not be read or do not fit the gold file. They appear in no other table but sources.
CREATE TABLE failures (
    corpus VARCHAR NOT NULL, -- The corpus.
    system VARCHAR NOT NULL, -- The system.
    reason VARCHAR NOT NULL, -- File, line and cause.
    PRIMARY KEY (corpus, system)
);
