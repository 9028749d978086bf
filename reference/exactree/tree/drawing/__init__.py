"""A tree as a picture or as if-then rules, with the standard library alone."""
