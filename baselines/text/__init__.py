"""Baselines that classify a POI by its name."""
