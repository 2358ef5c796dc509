"""One module for each stage of dvc.yaml. `plans(study)` says what it depends on, and `run` runs it.

`plan` imports them all on every `dvc repro`, so a stage imports numba or Altair only when it runs.
"""
