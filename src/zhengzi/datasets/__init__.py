"""Labelled pairs, clean corpora and simulated typos."""
