"""One function a corpus: from the publisher's files to clean, split examples."""
