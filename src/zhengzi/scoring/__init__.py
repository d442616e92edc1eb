"""Model folders, and scorers that turn passages into candidate corrections."""
