"""The name, meaning and format of every number in the report."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Literal

from lingblame.support import wording
from lingblame.support.wording import p_value, percent, points, visible

DIMENSIONS = {
    "all": "all words",
    "upos": "part of speech",
    "direction": "arc direction",
    "depth": "depth in the tree",
    "vocabulary": "occurrence in training",
}


@dataclass(frozen=True)
class Column:
    heading: str
    meaning: str
    write: Callable[[Any], str]
    style: Literal["number", "name", "text"] = "number"


def column_named(key: str) -> Column:
    """`graph:cnc` is the column `cnc` for `graph`."""
    prefix, _, name = key.rpartition(":")
    column = COLUMNS[name]
    return replace(column, heading=f"{prefix}: {column.heading}") if prefix else column


def _name(heading: str, meaning: str, write: Callable[[Any], str] = visible) -> Column:
    return Column(heading, meaning, write, "name")


def _text(heading: str, meaning: str) -> Column:
    return Column(heading, meaning, visible, "text")


def _count(heading: str, meaning: str) -> Column:
    return Column(heading, meaning, wording.count)


def _share(heading: str, meaning: str) -> Column:
    return Column(heading, meaning, percent)


def _fixed(heading: str, meaning: str, decimals: int = 2) -> Column:
    return Column(heading, meaning, f"{{:z.{decimals}f}}".format)


def _signed(heading: str, meaning: str, decimals: int = 2) -> Column:
    return Column(heading, meaning, f"{{:+z.{decimals}f}}".format)


def _yes(heading: str, meaning: str) -> Column:
    return _name(heading, meaning, lambda holds: "yes" if holds else "no")


def _heading_of(key: str) -> str:
    return COLUMNS[key].heading if key in COLUMNS else key.replace("_", " ")


_INPUTS = {
    "task": _name("Task", "What the systems do."),
    "corpus": _name("Corpus", "A gold test set."),
    "family": _name("Family", "The language's family."),
    "families": _count("Families", "Language families behind the row."),
    "language_name": _name("Language", "The language of the corpus."),
    "system": _name("System", "One output on one corpus."),
    "parser": _name("Parser", "A parser that the study trained."),
    "encoding": _name(
        "Encoding", "orig is the treebank as it is; otherwise, its conversions or your name for it."
    ),
    "seeds": _count("Seeds", "Trainings behind a mean."),
    "outputs": _count("Outputs", "System outputs behind the row."),
    "languages": _count("Languages", "Languages behind the row."),
    "sentences": _count("Sentences", "Gold sentences."),
    "words": _count("Words", "Gold syntactic words."),
    "split": _name("Part", "train (after any cap), dev or test."),
    "ud_version": _count("UD", "The version of UD that the conversions assume."),
    "annotation": _text("Annotation", "Where tags, lemmas and FEATS come from."),
    "frequency_source": _text("Frequencies", "Where the counts behind FREQ come from."),
    "lexical_source": _text("Lexicon", "The source of AMBIG_POS, AMBIG_LEX and SYNCRETIC."),
    "mfe": _fixed("MFE", "Morphological feature entropy in bits: the higher, the richer the FEATS."),
    "mfe_sample": _count("MFE sample", "Words in each sample behind MFE, which grows with this number."),
    "mfe_source": _text("MFE text", "What MFE was measured on."),
    "note": _text("Note", "What a reader of the results should know."),
    "reason": _text("Reason", "Why the row lacks a figure."),
    "interval_reason": _text("No interval", "Why the row has no intervals."),
    "role": _name("Role", "What the file serves as."),
    "file": _text("File", "Its path or address, with the archive member."),
    "sha256": _text("SHA-256", "The checksum of its bytes."),
    "parameter": _name("Parameter", "The path in params.yaml."),
    "setting": _text("Value", "Its value, with defaults filled in."),
    "package": _name("Package", "Software that built the database."),
    "version": _name("Version", "Its version."),
    "feature": _name("Feature", "A binary property of a gold word."),
    "values": _text("Values", "What follows the equals sign."),
    "definition": _text("Definition", "When a word has the feature."),
}
_SCORES = {
    "metric": _name("Metric", "The task's score that the row gives."),
    "score": _fixed("Score", "The metric's value, on the scale of its field."),
    "correct": _count("Correct", "Items that the system has right."),
    "in_gold": _count("In gold", "Items in gold."),
    "in_output": _count("In output", "Items in the output; for an accuracy, the same as in gold."),
    "tokens": _count("Words", "Gold words that are labelled right or wrong."),
    "errors": _count("Wrong", "Labelled words that the system has wrong."),
    "unaligned": _count("Unaligned", "Gold words without a label, as the system tokenised them otherwise."),
    "error_rate": _share("Error rate", "The share of the labelled words that are wrong."),
    "mean_error_rate": _share("Error rate", "The mean over outputs of the share of words that are wrong."),
    "place": _count("Place", "The place by score."),
    "rank": _count("Best rank", "1 plus the number of systems that are significantly better."),
    "worst_rank": _count("Worst rank", "The number of systems, less those that are significantly worse."),
    "seed_sd": _fixed("Seed SD", "The standard deviation of the score over trainings."),
    "behind": _signed("Against first", "The score less that of the first system, with a paired interval."),
    "other": _name("Other", "The system that it is compared with."),
    "other_parser": _name("Other", "The parser that it is compared with."),
    "difference": _signed("Difference", "The system's score less the other's, with a paired interval."),
    "p_value": Column("p", "The p-value of this row alone, not corrected for the others.", p_value),
    "p_adjusted": Column("Adjusted p", "The p-value, adjusted for the other tests of its kind.", p_value),
    "macro_score": _fixed("Mean score", "The unweighted mean over corpora."),
    "corpora": _count("Corpora", "Corpora behind the mean."),
    "missing": _count("Missing", "Corpora in which the system has no output."),
}
_ERRORS = {
    "slice": _text("Slice", "The words that have all these properties."),
    "lift": _fixed("Lift", "The slice's error rate divided by the system's, without forced errors."),
    "error_share": _share("Of all errors", "The share of the system's errors that lie here. Slices overlap."),
    "q_value": Column("q", "The lowest false discovery rate at which the slice is found.", p_value),
    "forms": _count("Forms", "Distinct lower-cased forms in the slice."),
    "top_word": _name("Top form", "The form with the most errors above the system's rate."),
    "word": _name("Word", "The word's form."),
    "word_tokens": _count("Of this form", "Words with the feature that are this form."),
    "word_error_rate": _share("Its error rate", "The error rate of those."),
    "error_rate_without_word": _share("Without it", "The error rate of the feature's other words."),
    "other_error_rate": _share("Other's rate", "The other system's error rate on the same words."),
    "orig_error_rate": _share("Rate with orig", "The error rate of the parser trained on orig."),
    "gap": Column("Gap", "The difference of the two rates, in points. Below 0, fewer errors.", points),
    "gap_elsewhere": Column("Gap elsewhere", "The same outside the slice.", points),
    "weak_languages": _count("Weak in", "Languages in which the slice is found for most outputs."),
    "median_lift": _fixed("Median lift", "Over those languages: the slice's error rate over the system's."),
    "lowest_lift": _fixed("Lowest", "The lowest lift among those languages."),
    "highest_lift": _fixed("Highest", "The highest lift among those languages."),
    "dimension": _name("By", "A property of the gold word, or of the error."),
    "group": _name("Group", "The words with this value."),
    "head_only_errors": _count("Head", "Words with the wrong head and the right relation."),
    "label_only_errors": _count("Label", "Words with the right head and the wrong relation."),
    "head_and_label_errors": _count("Both", "Words with the wrong head and the wrong relation."),
    "predicted": _count("Predicted", "Labelled words that the output puts into the group."),
    "precision": _share("Precision", "The share of those that are right."),
    "label": _name("Gold", "The word's label in gold."),
    "predicted_label": _name("Predicted", "The system's label, spelt as it is judged."),
    "forced_errors": _count(
        "Forced", "Errors on words that had no way to be right, as after a wrong tokenisation."
    ),
    "expected_error_rate": _share(
        "Expected", "The error rate that the budget's other causes would give these words."
    ),
    "is_finding": _yes(
        "Finding", "Whether the slice stays hard after adjusting for the budget's other causes."
    ),
    "sentence": Column("Sentence", "The number of the sentence in the corpus.", str),
    "sent_id": _name("sent_id", "The sentence's own name."),
    "position": Column("ID", "The word's position in the sentence.", str),
    "line": Column("Line", "The line of its first wrong word in the file.", str),
    "text": _text("Text", "The words of the sentence."),
    "upos": _name("POS", "The part of speech."),
    "head": Column("Gold head", "The position of the gold head; 0 for the root.", str),
    "wrong_outputs": _count("Wrong in", "Outputs that have the word wrong."),
    "consensus_head": Column("Their head", "The head of the commonest wrong arc; -1 if not in gold.", str),
    "consensus_relation": _name("Their relation", "The relation of the commonest wrong arc."),
    "consensus": _count("Agreeing", "Outputs that chose this arc. Where nearly all did, check the gold."),
}
_BUDGET = {
    "finding": _text("Finding", "A row of the view findings."),
    "cause_title": _text("Cause", "A line of the error budget."),
    "top_cause": _text(
        "Costliest cause", "The largest line of that system's budget that is counted or significant."
    ),
    "line_kind": _name("Kind", "All lines but the measured ones add up to the total."),
    "cost": _fixed("Points", "Errors for each 100 of the items that the task scores."),
    "cost_without_tags": _fixed(
        "With what passes through tags", "The cost if the system's own tags are not adjusted for."
    ),
    "reference": _text("Reference", "The level that the cause is set against."),
    "level": _text("Level", "The words at one level of the cause."),
    "is_reference": _yes("Reference", "Whether the other levels are set against this one."),
    "items": _count("Items", "What the task scores, such as gold words or entities."),
    "hypothesis": _name("Hypothesis", "The name that you gave it."),
    "condition": _text("Condition", "The expression on the view words that selects its words."),
    "controls": _text("Controls", "What the cost is adjusted for."),
    "other_words_rate": _share("Other words", "The error rate of the words that it does not select."),
    "morphology_verdict": _name("Verdict", "costs or easier where the adjusted test is significant."),
}
_CONTROLS = {"len_freq": "LEN, FREQ", "pos_len_freq": "POS, LEN, FREQ"}
_PREDICTION = {
    "f1_full": _fixed("F1 full", "Cross-validated F1 of predicting the errors from all features.", 3),
    "f1_control": _fixed("F1 control", "The same from length and frequency alone.", 3),
    "f1_null": _fixed("F1 null", "The same from all features, with morphology permuted among words.", 3),
    "f1_always": _fixed("F1 always", "F1 of calling every word wrong.", 3),
    "delta_f1": _signed("Delta F1", "F1 full less F1 control: the paper's Eq. 1. It includes POS.", 3),
    "median_delta_f1": _signed("Median", "The median of delta F1 over outputs.", 3),
    "corrected_gain": _signed("Corrected gain", "F1 full less F1 null. It includes POS.", 3),
    "gain_beyond_pos": _signed("Beyond POS", "The corrected gain when POS, too, is left in place.", 3),
    "learner": _name("Learner", "classifier is the study's; ridge is a logistic regression, as a check."),
    "measure": _name("Measure", "F1 of the error class, or the area under the ROC curve.", str.upper),
    "control": _name("Control", "The features that the null leaves in place.", _CONTROLS.__getitem__),
    "full_score": _fixed("Full", "The cross-validated measure with all features.", 3),
    "control_score": _fixed("Control alone", "The same with the control's features alone.", 3),
    "null_score": _fixed("Null", "The same with all features, the others permuted among word types.", 3),
    "null_sd": _fixed("Null SD", "The standard deviation of the null over permutations.", 3),
    "uncorrected_gain": _signed("Uncorrected", "Full less control alone.", 3),
    "gain": _signed("Corrected gain", "Full less null.", 3),
    "permutations": _count("Permutations", "How many were drawn. A p-value needs 19."),
    "gain_title": _text("Measure", "What is set against MFE."),
    "lowest_r": _signed("Lowest r", "The lowest r with one language left out."),
    "highest_r": _signed("Highest r", "The highest r with one language left out."),
    "holds": _yes("Holds", "Whether the correlation passes all these checks."),
    "paper_r": _signed("r as in the paper", "Over all languages, with MFE 0 where FEATS are not annotated."),
    "category": _name("Category", "The features that share what precedes the equals sign."),
    "removed": _name("Removed", "A category of features, or one part of speech."),
    "importance": _fixed("Importance", "Eq. 2: the fall of F1 on the training data without the features.", 4),
    "floor": _fixed("Floor", "The importance where the features say nothing about the errors.", 4),
    "floor_sd": _fixed("Floor SD", "The standard deviation of the floor over permutations.", 4),
    "above_floor": _signed("Above floor", "Importance less floor.", 4),
    "held_out": _signed("Held out", "The fall of cross-validated F1 without the features.", 4),
    "held_out_auc": _signed("Held-out AUC", "The fall of the ridge regression's cross-validated AUC.", 4),
    "selection_frequency": _share("Selected", "The share of half-samples in which the lasso keeps it."),
    "x": _name("One variable", "The error rate, or MFE.", _heading_of),
    "y": _name("The other", "F1 full, or delta F1.", _heading_of),
    "unit": _name("A point is", "A system's output, or a language's mean over outputs."),
    "points": _count("Points", "Points behind the correlation."),
    "r": _signed("r", "Pearson's correlation."),
    "rho": _signed("Spearman's r", "Spearman's rank correlation."),
}
_COMPARISONS = {"way_back": "the way back", "shared_arcs": "shared arcs", "own_gold": "its own gold"}
_SCHEMES = {
    "las": _fixed("LAS", "Words with the right head and relation, with punctuation."),
    "las_no_punct": _fixed("LAS w/o punct", "LAS without punctuation: the paper's LAS."),
    "cnc": _fixed("CNC", "LAS on content relations: without punctuation and function words."),
    "core": _fixed("Core", "LAS on core relations, such as subjects and objects."),
    "non_core": _fixed("Non-core", "LAS on the other content relations."),
    "function": _fixed("Function", "LAS on function relations."),
    "cnc_change": _signed("CNC change", "CNC against gold in the encoding, less CNC with orig."),
    "las_change": _signed("LAS", "The change in LAS with punctuation."),
    "las_no_punct_change": _signed("LAS w/o punct", "The change in LAS without punctuation."),
    "core_change": _signed("Core", "The change on core relations."),
    "non_core_change": _signed("Non-core", "The change on the other content relations."),
    "function_change": _signed("Function", "The change on function relations."),
    "way_back_change": _signed(
        "LAS converted back", "LAS after converting the output back, less LAS with orig."
    ),
    "change": _signed("Change", "Points gained with the encoding, against orig."),
    "comparison": _name("Compared on", "How the two encodings are scored.", _COMPARISONS.__getitem__),
    "same_head_percent": _fixed("% same head", "Words that have the same head as in orig.", 1),
    "annotation_forecast": _signed(
        "Change in unusual arcs",
        "The points that unusual gold arcs would cost more in the encoding, at their cost in orig.",
    ),
    "outcome": _name("Gain in", "The change that is predicted.", _heading_of),
    "entropy_r": _signed("r of entropy", "The correlation of the change in ADE with the gain."),
    "p_difference": Column(
        "p of the difference", "Williams' test that the two correlations are equal.", p_value
    ),
    "round_trip_las": _fixed("LAS", "Words that get head and relation back, without punctuation."),
    "round_trip_uas": _fixed("UAS", "Words that get their head back, without punctuation."),
    "affected_percent": _fixed("% affected", "Words whose head or relation the conversion changes.", 1),
    "failed_sentences": _count("Sentences lost", "Sentences that do not come back."),
    "wrong_words": _count("Wrong", "Words that come back with another head or relation."),
    "measured_on": _name("On", "The part of the treebank that was measured."),
    "dependency_length": _fixed("Length", "The mean distance to the head, without root and punctuation."),
    "dlm_ratio": _fixed("DLM ratio", "The paper's Eq. 1. Above 1, arcs are shorter than in orig."),
    "ade": _fixed("ADE", "Arc direction entropy in bits, by the paper's Eq. 2.", 3),
    "ade_change": _signed("ADE change", "ADE by the paper's Eq. 2, less that of orig.", 3),
    "ade_per_type_change": _signed(
        "Per-type ADE change", "The change in the unweighted sum of direction entropies over arc types."
    ),
    "ade_lexicalised_change": _signed("Lexicalised ADE change", "The change with forms for tags.", 4),
    "head_entropy_change": _signed("Head entropy change", "The change in the entropy of the head's form.", 3),
    "predictor": _name("Predictor", "What the gain is regressed on.", _heading_of),
    "slope": _signed("Slope", "CNC points for one unit of the predictor."),
    "intercept": _signed("Intercept", "The change in CNC where the predictor is 0."),
    "recommended": _name("Train on", "The candidate if the verdict is gain, else orig."),
    "verdict": _name("Verdict", "gain if the candidate wins on dev and its interval on test lies above 0."),
    "candidate": _name("Candidate", "The first on dev among the other encodings, even if it is behind orig."),
    "encodings": _count("Encodings", "Encodings that were trained, with orig."),
    "dev_gain": _signed("Dev gain", "The candidate's LAS on dev less orig's. The choice biases it upwards."),
    "test_gain": _signed(
        "Test gain", "The same on test. With one seed, the interval omits luck in training."
    ),
}
COLUMNS: dict[str, Column] = _INPUTS | _SCORES | _ERRORS | _BUDGET | _PREDICTION | _SCHEMES
