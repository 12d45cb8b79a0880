"""Distributions, grids, particles and scores. Nothing here knows about running."""
