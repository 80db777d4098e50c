"""From trained weights to a model folder."""
