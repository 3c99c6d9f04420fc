"""The home of `tasks`, `methods`, `baselines` and `leaderboards` at run time.

Those names are common, so they are imported as `bench.shipped.tasks` and so on, and a user's own
`tasks.py` is neither loaded nor shadowed. A wheel holds the folders here; a checkout, at its root.
"""

from pathlib import Path

_here = Path(__file__).parent
ROOT = _here if (_here / "tasks").is_dir() else _here.parents[1]
__path__ = [str(ROOT)]
