"""Which model answers, how it is asked, and what its requests teach."""
