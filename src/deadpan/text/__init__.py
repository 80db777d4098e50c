"""Text as the models read it."""
