"""The Files page: the agent's files, each as a form and as source, with its history."""
