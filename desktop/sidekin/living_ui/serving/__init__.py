"""The loopback server that shows an app in the browser. Imported when one is first opened."""
