"""Fills in missing categories and questions existing ones, for `annotate`."""
