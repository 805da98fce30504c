"""Estimators that turn data into descriptors."""
