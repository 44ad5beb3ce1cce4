"""A run's settings, put together from the methods' declarations, and in words."""
