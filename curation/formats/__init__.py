"""Files in and out without a changed character. Nothing here imports Django."""
