"""Reports as tables, JSON, CSV and figures, and the options that commands share."""
