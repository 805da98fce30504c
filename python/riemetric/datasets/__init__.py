"""Reads folders, tables and arrays as one kind of table, the ``Dataset``."""
