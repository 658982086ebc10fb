"""A study. Each rule of the workflow has its code in the module of its name."""
