"""What whoever runs a site needs: a proxy, a bucket, safe settings, and a view of its health."""
