"""What survey platforms write: a module for each, and `headers.py` to tell which of them wrote a file."""
