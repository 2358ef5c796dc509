"""The Python interface: `analyze`, and the `Results` that it returns."""
