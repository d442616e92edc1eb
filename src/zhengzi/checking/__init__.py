"""Check and fix files: configuration, walking, the result cache and reports."""
