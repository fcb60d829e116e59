"""A person's own data, in every app: downloading it, and closing their account."""
