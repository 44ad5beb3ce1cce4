"""Drawing a world, on the screen or into a file."""
