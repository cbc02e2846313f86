"""DOCX. Its XML is written as text, since building it element by element is many times slower."""
