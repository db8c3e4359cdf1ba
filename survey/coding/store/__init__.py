"""What coding keeps in a study: marks, notes, quotes and suggestions, and the changes made to them."""
