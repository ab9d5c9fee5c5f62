"""The installed command. The wheel puts this file beside cli.py, inside its one package."""

import sys
from pathlib import Path


def main() -> int:
    sys.path.insert(0, str(Path(__file__).parent))
    import cli

    return cli.main()
