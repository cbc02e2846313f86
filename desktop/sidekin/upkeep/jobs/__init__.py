"""Running what is due: jobs, watches, the heartbeat and the planners."""
