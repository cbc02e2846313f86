"""What the model is told: prompts, their registry, and fitting them to a budget."""
