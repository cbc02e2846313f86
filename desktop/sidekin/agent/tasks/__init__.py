"""Work that runs beside the chat, in a transcript of its own."""
