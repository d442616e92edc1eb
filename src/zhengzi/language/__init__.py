"""Facts about written Chinese as arrays: tokens, sounds, shapes, usage and typos."""
