"""The true values of a world, from its table."""
