"""What several methods share. The methods themselves are one folder up."""
