"""One estimator for each question, on plain arrays. None hides anything."""
