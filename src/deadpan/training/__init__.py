"""Fine-tuning an encoder on a list of stages, and exporting the result. Needs the `train` extra."""
