"""Comparing agents, and the lessons that are made of comparisons."""
