"""What an analyst does with downloads: count a question, start a study, add a wave, list its columns."""
