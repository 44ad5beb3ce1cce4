"""A tick in words, symbols and numbers, made from its record and its method."""
