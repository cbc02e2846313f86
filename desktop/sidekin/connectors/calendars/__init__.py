"""Calendars elsewhere: ICS subscriptions and CalDAV."""
