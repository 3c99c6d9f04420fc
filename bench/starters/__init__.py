"""The working methods that `new` copies, one for each role."""
