"""Turns (city, task, method, seed) into a stored result."""
