"""Labelled texts: the catalogue of public corpora, users' files, and their splits."""
