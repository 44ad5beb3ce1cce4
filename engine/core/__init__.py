"""What every method is made of, and the loop that runs one. All of it is compiled."""
