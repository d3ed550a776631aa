"""What every solver stands on: checking input, advice when it is bad, and showing results."""
