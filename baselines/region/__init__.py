"""Baselines that embed a region from its own POIs."""
