"""Events (reviews, ratings, plays) and their genres, counted into a matrix."""
