"""Geometry in metres: grids, regions and graphs over POIs."""
