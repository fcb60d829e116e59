"""Small attention networks, trained from nothing on the dataset alone."""
