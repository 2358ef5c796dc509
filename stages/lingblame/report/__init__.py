"""The HTML report and the metrics that DVC shows."""
