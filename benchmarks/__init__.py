"""Simulated inputs, and timings on them."""
