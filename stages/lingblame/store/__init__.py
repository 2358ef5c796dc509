"""Result tables: Parquet between stages, DuckDB at the end."""
