"""Tables, figures and the HTML page, drawn from stored trials alone."""
