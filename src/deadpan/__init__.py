"""Detect sarcasm in text."""
