"""Compiling with numba. Only `compiler` and `cache` import it, and only once code is to be run."""
