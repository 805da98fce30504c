"""Readers of images, folders and tables."""
