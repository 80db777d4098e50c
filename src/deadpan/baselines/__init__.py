"""The models that the paper compares BERT with."""
