"""The whole job through the Python package, for `speed.py` to time. Usage: python bench/pipe.py SOURCE TARGET"""

import sys
from pathlib import Path

import birole

source, target = (Path(name).read_text(encoding="utf-8").splitlines() for name in sys.argv[1:])
for record in birole.Labeller().pipe(zip(source, target, strict=True)):
    if record.error is not None:
        sys.exit(record.error)
