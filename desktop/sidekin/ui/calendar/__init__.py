"""The Calendar page: jobs and reminders by month, by week and as a list."""
