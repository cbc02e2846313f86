"""Changing Word, PowerPoint and Excel files in place, in only the XML that is concerned."""
