"""Episodes that were made elsewhere, read and worked out."""
