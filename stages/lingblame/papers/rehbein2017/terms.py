"""The terms that the analyses of one corpus and of a whole study share.

Light to import, so that the stage `summarise` loads no learner and does not go stale with one.
"""

KIND = "encoding"
"""Of the findings."""
WAY_BACK, SHARED_ARCS, OWN_GOLD = "way_back", "shared_arcs", "own_gold"
METRICS = {WAY_BACK: "las", SHARED_ARCS: "uas", OWN_GOLD: "las"}
"""What each comparison is judged by. Two schemes may share many heads and hardly a label."""
GAIN, NO_CLEAR_GAIN = "gain", "no clear gain"


def signed(points: float) -> str:
    return f"{points:+z.2f}"
