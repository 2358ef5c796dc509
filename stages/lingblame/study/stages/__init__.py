"""One module for each stage of dvc.yaml. `plans(study)` says what it depends on, and `run` runs it.

`plan` imports them all on every `dvc repro`, so a stage imports its work only where it does it.
That also lets a stage start its workers at once, and end at once if it has nothing to do.
"""
