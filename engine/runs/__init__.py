"""One run: its timeline, the thread that works on it, and frozen views of it."""
