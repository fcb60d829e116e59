import gc
import os
import sys
from pathlib import Path

__version__ = "0.1.0"

# A wheel keeps the apps inside this package, so that names such as `jobs` collide with nothing.
_package = Path(__file__).resolve().parent
APPS_ROOT = _package / "_apps" if (_package / "_apps").is_dir() else _package.parent
if str(APPS_ROOT) not in sys.path:
    sys.path.insert(0, str(APPS_ROOT))

os.environ["DJANGO_SETTINGS_MODULE"] = "teachset.settings"

# By default Python looks for cycles after 700 new objects, which slows start-up and every batch.
gc.set_threshold(50_000)
