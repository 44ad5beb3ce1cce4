"""Runs, charts and results in the forms in which they are taken away."""
