"""Where money meets work: `payments` knows no tasks, and `labeling` keeps no books."""
