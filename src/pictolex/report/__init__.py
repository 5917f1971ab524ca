"""The HTML report: a dictionary to search and review, and the run's results."""
