"""Pictures, tables, worksheets and animations to take away."""
