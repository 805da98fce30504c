"""Estimators that learn a metric or a classifier."""
