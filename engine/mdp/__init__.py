"""The table that every world compiles to, and what can be read off it without solving."""
