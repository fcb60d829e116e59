"""What a run decides about the work that follows it. See docs/spending-labels.md."""
