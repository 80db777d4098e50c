"""Judging a detector against labels."""
