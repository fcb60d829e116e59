"""The process that keeps models loaded, and how the site asks it. It holds no state."""
