"""Compiling with numba. `marks` is all that the rest imports, and numba loads only once code is run."""
