"""Opening and saving, with the questions that they put to the user."""
