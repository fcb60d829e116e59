"""All of torch lives here, and none of Django. Importing this package itself loads neither."""
