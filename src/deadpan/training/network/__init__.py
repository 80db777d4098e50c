"""The encoders, described once and run on packed texts."""
