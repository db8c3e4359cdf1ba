"""Disclosure control, the last step: hiding any figure that would reveal the answers of a few people."""
