"""The typed model of params.yaml, and the preset studies."""
