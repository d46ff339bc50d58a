"""The studies of poll error and ideology in words and tables, the same for the terminal and the page."""
