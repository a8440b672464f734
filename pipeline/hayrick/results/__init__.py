"""From predictions to figures: scores, means, intervals, verdicts and comparisons."""
