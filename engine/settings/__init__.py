"""What a user can choose: the methods and their settings. Plain data, quick to import."""
