"""Times, dates, distances and speeds, read and written."""
