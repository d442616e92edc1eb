"""Scores, their significance, and reports of them."""
