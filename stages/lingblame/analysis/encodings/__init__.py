"""Whether another encoding of a treebank is easier to parse (Rehbein et al. 2017)."""
