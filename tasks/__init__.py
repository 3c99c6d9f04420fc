"""One file a task, beside the folds, pooling, probes and metrics that they share."""
