"""The `labelspread` command."""
