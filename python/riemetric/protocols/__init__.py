"""Repeated training and testing on splits of a data set."""
