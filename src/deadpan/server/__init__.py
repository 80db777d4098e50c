"""The HTTP API and its page. This file imports nothing, so that the command line can read the limits."""
