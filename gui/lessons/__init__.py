"""Lessons: the gallery, the player, and the view in which they are written."""
