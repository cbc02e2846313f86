"""What settings.json holds about mail, calendars, the phone and the morning brief."""
