-- One row for each gold test set.
CREATE TABLE corpora (
    corpus VARCHAR PRIMARY KEY, -- The name of the corpus.
    task VARCHAR NOT NULL, -- The task, such as udp (parsing).
    language VARCHAR NOT NULL, -- The ISO 639-3 code; und if none was given.
    language_name VARCHAR NOT NULL, -- The language's English name.
    scheme VARCHAR, -- For udp, the annotation scheme as declared: ud, ud1, ud2 or other.
    sentences INTEGER NOT NULL, -- Sentences in the gold file.
    words INTEGER NOT NULL, -- Syntactic words in the gold file.
    annotation VARCHAR NOT NULL, -- Where tags, lemmas and FEATS come from: gold, a tagger, a tagged file, or none.
    frequency_source VARCHAR NOT NULL, -- Where the counts behind FREQ come from.
    lexical_source VARCHAR NOT NULL, -- Where the analyses behind AMBIG_POS, AMBIG_LEX and SYNCRETIC come from.
    mfe DOUBLE, -- Morphological feature entropy in bits. It grows with mfe_sample. NULL for text without tags.
    mfe_sample INTEGER NOT NULL, -- Words in each of the samples behind mfe.
    mfe_source VARCHAR, -- The text that mfe was measured on.
    task_title VARCHAR NOT NULL, -- The task in words.
    headline VARCHAR NOT NULL, -- The metric that ranks the systems and names the best.
    wrong_means VARCHAR NOT NULL, -- When a word counts as wrong.
    label_title VARCHAR NOT NULL, -- What the task calls a word's label.
    loss_title VARCHAR NOT NULL, -- What the error budget divides.
    example VARCHAR NOT NULL, -- How an example is shown: tree, labels or text.
    options VARCHAR NOT NULL, -- The task's options, as JSON.
    min_count INTEGER NOT NULL, -- The labelled words that a feature needs to survive pruning.
    annotated_mfe DOUBLE -- MFE of those files behind mfe that annotate inflection. NULL if none does, where mfe is about 0 whatever the language.
);

-- The metrics of each corpus's task.
CREATE TABLE corpus_metrics (
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    metric VARCHAR NOT NULL, -- Such as las or wer; token_accuracy is the percentage of labelled words that are right.
    title VARCHAR NOT NULL, -- Its name in a text.
    higher_is_better BOOLEAN NOT NULL, -- False for an error rate or a penalty.
    is_tracked BOOLEAN NOT NULL, -- Whether dvc metrics diff shows it.
    ordinal INTEGER NOT NULL, -- Sorts the metrics of a task.
    PRIMARY KEY (corpus, metric)
);

-- One row for each system output.
CREATE TABLE systems (
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    system VARCHAR NOT NULL, -- The name of the system, unique within the corpus.
    parser VARCHAR, -- The parser that the study trained; NULL for an output that was given.
    encoding VARCHAR NOT NULL, -- The encoding of the output and of the gold that judges it; orig if not converted.
    seed INTEGER, -- Which of the parser's trainings, from 1.
    tokens INTEGER NOT NULL, -- Gold words that have a label.
    errors INTEGER NOT NULL, -- Labelled words that are wrong.
    unaligned INTEGER NOT NULL, -- Gold words without a label, because the system tokenised them otherwise.
    column_set VARCHAR NOT NULL, -- Outputs with the same training data and encoding share their rows of word_columns.
    predicts VARCHAR NOT NULL, -- Which predicted_ columns of the view words it fills, separated by spaces.
    dev_score DOUBLE, -- For a parser trained on several encodings: its LAS on dev, converted back.
    shared_dev_gain DOUBLE, -- For an encoding with no way back: its UAS on dev on the arcs that it shares with orig, less that of the same parser in orig.
    PRIMARY KEY (corpus, system)
);

-- The gold sentences.
CREATE TABLE sentences (
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    sentence INTEGER NOT NULL, -- The number of the sentence in the corpus, from 1.
    sent_id VARCHAR, -- Its sent_id comment.
    document VARCHAR, -- The document that it belongs to, where the input says.
    segment VARCHAR, -- What pairs it with other systems' sentences, where each system has its own words.
    source VARCHAR, -- The text that it translates.
    written_by VARCHAR, -- The system whose words these are, where each has its own.
    unit INTEGER, -- Sentences with the same unit are resampled together. NULL where each is drawn alone.
    PRIMARY KEY (corpus, sentence)
);

-- The gold words. The key is (corpus, sentence, position); the large tables declare none, as its index would outweigh them.
CREATE TABLE tokens (
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    sentence INTEGER NOT NULL, -- The number of the sentence in the corpus, from 1.
    position INTEGER NOT NULL, -- The word's ID in the sentence, from 1.
    form VARCHAR NOT NULL, -- The word as written.
    lemma VARCHAR NOT NULL, -- Its lemma, or _.
    upos VARCHAR NOT NULL, -- Its part of speech, or _.
    feats VARCHAR NOT NULL, -- Its morphological features, or _.
    word_type INTEGER NOT NULL, -- Numbers the distinct combinations of form, lemma, upos and feats in the corpus.
    line INTEGER NOT NULL -- The word's line in its file.
);

-- The gold trees of a udp corpus in each encoding. The key is (corpus, encoding, sentence, position).
CREATE TABLE trees (
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    encoding VARCHAR NOT NULL, -- orig, or the conversions applied.
    sentence INTEGER NOT NULL, -- The number of the sentence in the corpus, from 1.
    position INTEGER NOT NULL, -- The word's ID in the sentence, from 1.
    head INTEGER NOT NULL, -- The position of its gold head; 0 for the root.
    relation VARCHAR NOT NULL -- Its gold relation, with any subtype.
);

-- The binary features of each word type, before pruning. All columns form the key.
CREATE TABLE features (
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    word_type INTEGER NOT NULL, -- As in tokens.
    feature VARCHAR NOT NULL -- Such as U:Case=Nom, EDIT=SUF or LEN=4-6.
);

-- The task scores of each system.
CREATE TABLE system_scores (
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    system VARCHAR NOT NULL, -- The name of the system.
    metric VARCHAR NOT NULL, -- Such as las, uas, clas or cnc.
    value DOUBLE, -- On its field's scale; for an F1 or an accuracy, 200 * correct / (gold + predicted). NULL if there is nothing to score.
    correct INTEGER, -- For an F1 or an accuracy, the items that the system has right.
    gold INTEGER NOT NULL, -- Items in gold.
    predicted INTEGER, -- For an F1, the items in the output; for an accuracy, the same as gold.
    PRIMARY KEY (corpus, system, metric)
);

-- The features that are left for each system after pruning.
CREATE TABLE system_features (
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    system VARCHAR NOT NULL, -- The name of the system.
    feature VARCHAR NOT NULL, -- Such as U:Case=Nom, EDIT=SUF or LEN=4-6.
    tokens INTEGER NOT NULL, -- Labelled words that have the feature.
    errors INTEGER NOT NULL, -- Those of them that are wrong.
    PRIMARY KEY (corpus, system, feature)
);

-- How well each system's errors can be predicted: F1 of the error class, from 0 to 1, as the mean over the folds.
CREATE TABLE classifier_scores (
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    system VARCHAR NOT NULL, -- The name of the system.
    f1_full DOUBLE, -- Cross-validated F1 with all features.
    f1_control DOUBLE, -- Cross-validated F1 with LEN and FREQ alone.
    f1_always DOUBLE, -- F1 of calling every word wrong.
    f1_majority DOUBLE, -- F1 of always naming the larger class.
    f1_stratified DOUBLE, -- Expected F1 of guessing at the error rate.
    f1_uniform DOUBLE, -- Expected F1 of tossing a coin.
    reason VARCHAR, -- Why the figures are NULL, where they are.
    PRIMARY KEY (corpus, system)
);

-- Eq. 2 of Bollmann and Søgaard (2021) for each category and each single part of speech.
CREATE TABLE ablations (
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    system VARCHAR NOT NULL, -- The name of the system.
    removed VARCHAR NOT NULL, -- A category such as U:Case, or one tag such as U:POS=VERB.
    importance DOUBLE, -- The fall of F1 on the training data when it is removed. It is above 0 even for random errors.
    PRIMARY KEY (corpus, system, removed)
);

-- With the engine stability: how often each feature is selected, on all of a system's words.
CREATE TABLE selections (
    corpus VARCHAR NOT NULL, -- The name of the corpus.
    system VARCHAR NOT NULL, -- The name of the system.
    feature VARCHAR NOT NULL, -- Such as U:Case=Nom, EDIT=SUF or LEN=4-6.
    frequency DOUBLE NOT NULL, -- The share of half-samples in which the randomised lasso keeps it.
    PRIMARY KEY (corpus, system, feature)
);
