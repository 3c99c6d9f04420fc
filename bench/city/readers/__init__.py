"""Readers of users' files. Each gives frames in longitude and latitude, and tallies what it leaves out."""
