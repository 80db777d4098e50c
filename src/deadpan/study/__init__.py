"""The paper's experiments, and its tables with our figures beside its own."""
