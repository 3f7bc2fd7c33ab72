"""One module for each family of filters. Each has a list ROWS."""
