"""What to tell a user whose query names a table or a column that the database lacks."""

import re
from collections.abc import Collection
from difflib import get_close_matches

import duckdb

from lingblame.store.schema import definitions, why_absent
from lingblame.support.conditions import quote_name, quote_text

# What users try, and where it is.
_MEANT = {
    "words": "predictions outputs labels token_errors token_features features entities",
    "errors": "mistakes wrong wrong_words",
    "sentences": "text texts utterances segments examples",
    "scores": "metrics results accuracy evaluation performance encoding_scores parser_scores",
    "hard_tokens": "hard_words hardest_words",
    "budget": "causes costs",
    "ranking": "leaderboard seed_ranking",
    "comparisons": "significance tests seed_comparisons",
    "study_ranking": "macro_ranking shared_ranking",
    "study_comparisons": "macro_comparisons shared_comparisons",
    "morphology_gain": "classifier_scores null_gains corrected_gains language_summary gain_by_language",
    "importance": "ablations ablation_checks importance_by_task",
    "feature_importance": "pos_importance pos_importance_by_task selections",
    "correlations": "mfe_correlations gain_correlations",
    "encodings": "splits round_trip round_trips round_trip_failures dependency_lengths entropies",
    "encoding_effects": "encoding_gain",
    "regressions": "parser_correlations",
    "systems": "models parsers",
    "corpora": "treebanks datasets languages",
}
_COLUMNS_MEANT = {
    "relation": "deprel rel dep",
    "upos": "pos tag",
    "form": "word token",
    "system": "model",
    "sentence": "sentence_id id",
}
_BY_TYPE = "SELECT system, metric, value FROM scores WHERE metric LIKE 'f1:%'"
_BEST = "SELECT corpus, system FROM ranking JOIN corpora USING (corpus) WHERE metric = headline AND place = 1"
# For a name that is no table's or column's under any spelling, or that means something else in another table.
_ADVICE = {
    **dict.fromkeys(("best", "best_system", "best_systems", "winner"), f"try: {_BEST}"),
    **dict.fromkeys(("type", "entity_type", "f1_by_type", "scores_by_type"), f"try: {_BY_TYPE}"),
    **dict.fromkeys(("correct", "is_correct", "right", "wrong", "error"), "words has is_error, and loss"),
    "score": "scores has it as value, and ranking as score",
    "reference": "sentences has the gold text as text, and budget the level that a cause is set against",
    "predicted_relation": "confusions has label and predicted_label, and words has it under this name",
    "excess": "slices has cost, for the loss beyond what the other causes explain",
}
_TABLE = re.compile(r'Table with name "?(\w+)')
_COLUMN = re.compile(r'(?:Referenced column|column named) "(.+?)"')
_MOST_TABLES = 4


def visible_names(connection: duckdb.DuckDBPyConnection) -> list[str]:
    query = """SELECT table_name FROM information_schema.tables
        WHERE table_catalog = current_database() AND table_schema = 'main' ORDER BY ALL"""
    return [name for (name,) in connection.execute(query).fetchall()]


def missing_table(name: str, connection: duckdb.DuckDBPyConnection) -> str:
    names, wanted = visible_names(connection), name.lower()
    start = f"the database has no table or view {name}"
    if wanted in _ADVICE:
        return f"{start}; {_ADVICE[wanted]}"
    by = re.fullmatch(r"\w+?_(?:by|per)_(\w+)", wanted)
    if by and (column := _nearest(by[1], connection.table("words").columns, _COLUMNS_MEANT)):
        return f"{start}; try: SELECT system, {quote_name(column)}, avg(loss) FROM words GROUP BY ALL"
    if query := _metric_query(wanted.removesuffix("_scores"), connection):
        return f"{start}; try: {query}"
    nearest = _nearest(
        wanted, {*names, *(name for name, each in definitions().items() if each.paper)}, _MEANT
    )
    if nearest in definitions().keys() - names:
        return f"this database has no {nearest}: {why_absent(definitions()[nearest].paper)}"
    return f"{start}; " + (f"did you mean {nearest}?" if nearest else f"it has {', '.join(names)}")


def explained(fault: duckdb.Error, connection: duckdb.DuckDBPyConnection) -> str:
    """DuckDB's message, or a better one. Its own suggestions go by spelling alone."""
    text = str(fault)
    if table := _TABLE.search(text):
        return missing_table(table[1], connection)
    if column := _COLUMN.search(text):
        return "\n".join([text.partition("\n\n")[0], *_places_of(column[1].lower(), connection)])
    if isinstance(fault, duckdb.ParserException) and re.search(r"\bcase\b(?!\s+when)", text, re.IGNORECASE):
        return f'{text}\nThe column case needs double quotes, since SQL reserves that word: "case"'
    if "avg(BOOLEAN)" in text:
        return "avg needs a number, and not true or false; the error rate is avg(loss)"
    return text


def _places_of(column: str, connection: duckdb.DuckDBPyConnection) -> list[str]:
    if column in _ADVICE:
        return [_ADVICE[column]]
    if query := _metric_query(column, connection):
        return [f"{column} is a metric; try: {query}"]
    columns = {name: connection.table(name).columns for name in sorted(visible_names(connection), key=_order)}
    nearest = _nearest(column, {each.lower() for own in columns.values() for each in own}, _COLUMNS_MEANT)
    tables = [name for name, own in columns.items() if nearest in [*map(str.lower, own)]][:_MOST_TABLES]
    return [f"There is a column {nearest} in: {', '.join(tables)}"] if tables else []


def _metric_query(name: str, connection: duckdb.DuckDBPyConnection) -> str | None:
    found = connection.execute("SELECT min(metric) FROM scores WHERE metric = ?", [name]).fetchall()[0][0]
    return found and f"SELECT system, value FROM scores WHERE metric = {quote_text(found)}"


def _nearest(name: str, names: Collection[str], meant: dict[str, str]) -> str | None:
    choices = {
        alias: right for right, aliases in meant.items() if right in names for alias in aliases.split()
    }
    choices |= {each: each for each in names}
    return next((choices[each] for each in get_close_matches(name, choices, 1, 0.65)), None)


def _order(name: str) -> tuple[bool, int]:
    """The view `words` first, and then the tables as the schema defines them."""
    return name != "words", [*definitions(), name].index(name)
