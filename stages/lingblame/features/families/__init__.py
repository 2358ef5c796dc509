"""One module for each family of features. `features.registry` lists them."""
