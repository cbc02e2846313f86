"""Excel workbooks: a sheet for each table, and one for the text around them."""
