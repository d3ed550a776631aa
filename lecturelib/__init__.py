"""Linear models for the lectures."""
