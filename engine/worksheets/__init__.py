"""Updates to work out by hand. A run that is given their table and their steps supplies the key."""
