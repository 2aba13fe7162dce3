"""The command line, the pygame front end, plots and reports."""
