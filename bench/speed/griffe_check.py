"""griffe's API check of old/NAME against new/NAME. With inspection off, it imports nothing from them."""
import logging
import sys

import griffe

logging.disable()
old, new = (
    griffe.load(sys.argv[1], search_paths=[side], try_relative_path=False, allow_inspection=False)
    for side in ("old", "new")
)
print(sum(1 for _ in griffe.find_breaking_changes(old, new)))
