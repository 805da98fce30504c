"""Galleries, and re-ranking."""
