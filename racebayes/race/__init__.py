"""When will I win my age group? From a race's full results."""
