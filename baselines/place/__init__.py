"""Baselines that classify a POI with the help of its surroundings."""
