"""The windows and the tray. The only package that imports Qt."""
