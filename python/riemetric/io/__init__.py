"""Reads images, and writes the files that commands produce."""
