"""One run: its events, checkpoints and episodes, its frozen states, and its file."""
