"""Sets of UD relations, without subtypes."""

PUNCTUATION = "punct"

# No label is a function relation in one version of UD and a content relation in the other, so one set
# serves both: `auxpass` and `neg` exist only in UD 1, `clf` only in UD 2.
FUNCTION = frozenset({"aux", "auxpass", "case", "cc", "clf", "cop", "det", "mark", "neg"})
CORE = frozenset({"nsubj", "nsubjpass", "dobj", "obj", "iobj", "csubj", "csubjpass", "ccomp", "xcomp"})

# The lists of the CoNLL 2018 scorer, which knows UD 2 only.
CONLL_FUNCTION = FUNCTION - {"auxpass", "neg"}
CONLL_CONTENT = frozenset(
    {
        *("acl", "advcl", "advmod", "amod", "appos", "ccomp", "compound", "conj", "csubj", "dep"),
        *("discourse", "dislocated", "expl", "fixed", "flat", "goeswith", "iobj", "list", "nmod", "nsubj"),
        *("nummod", "obj", "obl", "orphan", "parataxis", "reparandum", "root", "vocative", "xcomp"),
    }
)
UD1_ONLY = frozenset(
    {"auxpass", "csubjpass", "dobj", "foreign", "mwe", "name", "neg", "nsubjpass", "remnant"}
)
UD2_ONLY = frozenset({"clf", "fixed", "flat", "obj", "obl", "orphan"})
UD = CONLL_CONTENT | FUNCTION | UD1_ONLY | {PUNCTUATION}
