"""How an update is written and drawn: symbols, sums, pseudocode and backup diagrams."""
