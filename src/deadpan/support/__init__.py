"""Plumbing that every layer shares: errors, messages, safe writes and facts about the machine."""
