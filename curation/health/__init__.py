"""What a dataset looks like as a whole. Nothing here imports Django."""
