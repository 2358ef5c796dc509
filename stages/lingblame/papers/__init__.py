"""The two studies that lingblame implements. `core.papers` says what each may provide."""
