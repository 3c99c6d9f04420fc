"""Baselines that embed a graph of POIs."""
