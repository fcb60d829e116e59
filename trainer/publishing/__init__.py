"""Telling the world: the results page, its badge, and word of each run by mail and webhook."""
