"""The contract suite: `check` runs it on a user's method, and the tests on every shipped one."""
