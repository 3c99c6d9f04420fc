"""A planner's functional zones: found without labels, named, tabulated and drawn."""
