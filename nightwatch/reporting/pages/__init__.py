"""Self-contained HTML pages: no request leaves them, and users' text stays text."""
