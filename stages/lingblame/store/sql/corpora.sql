-- One row for each gold test set.
-- Key: corpus.
CREATE TABLE corpora (
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    task VARCHAR, -- The task, such as udp (parsing).
    language VARCHAR, -- The ISO 639-3 code; und if none was given.
    language_name VARCHAR, -- The language's English name.
    scheme VARCHAR, -- For udp, the annotation scheme as declared: ud, ud1, ud2 or other.
    sentences INTEGER, -- Sentences in the gold file.
    words INTEGER, -- Syntactic words in the gold file.
    annotation VARCHAR, -- Where tags, lemmas and FEATS come from: gold, a tagger, a tagged file, or none.
    frequency_source VARCHAR, -- Where the counts behind FREQ come from.
    lexical_source VARCHAR, -- Where the analyses behind AMBIG_POS, AMBIG_LEX and SYNCRETIC come from.
    mfe DOUBLE, -- Morphological feature entropy in bits. It grows with mfe_sample. NULL for text without tags.
    mfe_sample INTEGER, -- Words in each of the samples behind mfe.
    mfe_source VARCHAR, -- The text that mfe was measured on.
    task_title VARCHAR, -- The task in words.
    headline VARCHAR, -- The metric that ranks the systems and names the best.
    wrong_means VARCHAR, -- When a word counts as wrong.
    label_title VARCHAR, -- What the task calls a word's label.
    loss_title VARCHAR, -- What the error budget divides.
    example VARCHAR, -- How an example is shown: tree, labels or text.
    sides VARCHAR, -- In an example as text, the title of gold's words and, after a comma, of the output's.
    options VARCHAR, -- The task's options, as JSON.
    unused_options VARCHAR, -- Those on how a model is run, where none was; with spaces between.
    min_count INTEGER, -- The labelled words that a feature needs to survive pruning.
    annotated_mfe DOUBLE, -- MFE of those files behind mfe that annotate inflection. NULL if none does, where mfe is about 0 whatever the language.
    headline_title VARCHAR, -- The headline metric's name in a text.
    higher_is_better BOOLEAN, -- Of the headline metric.
    item_title VARCHAR, -- What the task judges, such as word or entity.
    items_title VARCHAR, -- Its plural.
    sentence_title VARCHAR, -- What the task calls a sentence, such as utterance.
    loss_unit VARCHAR, -- The unit of the budget's lines, such as points or bits per word.
    is_continuous BOOLEAN, -- Whether a word's loss is any number, and not 0 or 1. Error rates are then mean losses, and errors are not counted.
    unit VARCHAR, -- What intervals and paired tests take as independent: document where gold marks three or more, segment where each system has its own words, else sentence.
    units INTEGER -- How many of them the corpus has.
);

-- One row for each system. One with several training runs has their means, and each run has a row as well.
-- Key: corpus, system.
CREATE TABLE systems (
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    system VARCHAR NOT NULL, -- The name of the system, unique within the corpus.
    parser VARCHAR, -- The parser that the study trained; NULL for an output that was given.
    encoding VARCHAR, -- The encoding of the output and of the gold that judges it; orig if not converted.
    seed INTEGER, -- Which training run it is, from 1. NULL for a mean over runs, and for a single output that was given.
    tokens INTEGER, -- Gold words that have a label.
    errors INTEGER, -- Labelled words that are wrong; NULL for a continuous loss.
    unaligned INTEGER, -- Gold words without a label, because the system tokenised them otherwise.
    column_set VARCHAR, -- Outputs with the same training data and encoding share this name, and their gold columns.
    predicts VARCHAR, -- Which predicted_ columns of the view words it fills, separated by spaces.
    dev_score DOUBLE, -- For a parser trained on several encodings: its LAS on dev, converted back.
    shared_dev_gain DOUBLE, -- For an encoding with no way back: its UAS on dev on the arcs that it shares with orig, less that of the same parser in orig.
    mean_loss DOUBLE, -- The mean loss of the labelled words.
    run_of VARCHAR, -- For one of several runs, such as p_seed2, its system; otherwise NULL.
    runs INTEGER -- For a mean over runs, their number; NULL for a single output.
);

-- The gold sentences.
-- Key: corpus, sentence.
CREATE TABLE sentences (
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    sentence INTEGER, -- The number of the sentence in the corpus, from 1.
    sent_id VARCHAR, -- Its sent_id comment.
    document VARCHAR, -- The document that it belongs to, where the input says.
    segment VARCHAR, -- What pairs it with other systems' sentences, where each system has its own words.
    source VARCHAR, -- The text that it translates.
    written_by VARCHAR, -- The system whose words these are, where each has its own.
    unit INTEGER, -- Sentences with the same unit are resampled together. NULL where each is drawn alone.
    text VARCHAR -- The sentence as written, or else its words joined by spaces.
);

-- The gold words, once for all systems.
-- Key: corpus, sentence, position.
CREATE TABLE tokens (
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    sentence INTEGER, -- The number of the sentence in the corpus, from 1.
    position INTEGER, -- The word's ID in the sentence, from 1.
    form VARCHAR, -- The word as written.
    lemma VARCHAR, -- Its lemma, or _.
    upos VARCHAR, -- Its part of speech, or _.
    feats VARCHAR, -- Its morphological features, or _.
    word_type INTEGER, -- Numbers the distinct combinations of form, lemma, upos and feats in the corpus.
    line INTEGER, -- The word's line in its file.
    head INTEGER, -- For parsing, the position of its gold head in the encoding orig; 0 for the root.
    relation VARCHAR -- For parsing, its gold relation in the encoding orig, with any subtype.
);
