"""Worlds as frozen values, and the one table that each compiles to."""
