import sys
from pathlib import Path

if __name__ == "__main__":
    if not __package__:
        # It was run by its folder's path, which works even in a clone that was never installed.
        sys.path[0] = str(Path(__file__).resolve().parents[1])
    from active_labeller.cli import main

    raise SystemExit(main())
