"""What a run got right and wrong, from its validation examples alone."""
