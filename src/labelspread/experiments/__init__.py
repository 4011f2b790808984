"""Config, label draws, trials, metrics and statistics."""
