"""A world with its settings, made ready for the loop: defaults, truth, memory, compiling."""
