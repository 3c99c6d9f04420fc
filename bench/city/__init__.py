"""Cities: their manifests, download, preparation and storage."""
