"""Markdown with maths. It knows no Django."""
