"""What models share: features, graph layers, text vectors and the training loop."""
