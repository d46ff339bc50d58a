"""Snapshots put into words and tables for people to read."""
