"""Simple models that a method has to beat before its score means anything."""
