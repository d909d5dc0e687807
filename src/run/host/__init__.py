"""Runs one Python submission, in a fork per case. One source for 2.7 and 3.6+."""
