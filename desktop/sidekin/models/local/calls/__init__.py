"""Tool calls on local models: how they are shown to a model, constrained and read back."""
