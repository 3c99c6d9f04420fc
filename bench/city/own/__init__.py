"""A user's own city: its manifest, and the way from the readers' frames to a prepared city."""
