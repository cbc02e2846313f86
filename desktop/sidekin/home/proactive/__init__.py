"""PROACTIVE.md: the jobs that recur and the planners' goals, read and changed without loss."""
