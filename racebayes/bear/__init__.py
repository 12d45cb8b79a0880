"""When will I win my age group? From the list of who beat me."""
