"""What it takes to ask a model's server: reading its replies and refusals, and adapting to both."""
