"""The Tasks page: tasks, the to-do list and missions."""
