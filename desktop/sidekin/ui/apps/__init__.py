"""The Apps page, and opening an app in the browser."""
