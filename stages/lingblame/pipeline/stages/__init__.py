"""One module for each stage of dvc.yaml. `plans(study)` says what it depends on, and `run` runs it."""
