"""The typed config: a module of settings for each branch, and `load` to resolve them."""
