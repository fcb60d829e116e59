import atexit
import os
import shutil
import sys
import tempfile
import warnings

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.template.loader import get_template
from django.urls import reverse

from teachset.operations.proxy import behind_proxy


def _count_in_one_folder() -> None:
    """gunicorn forks after this, and the metrics are the sum over all its processes."""
    folder, parent = tempfile.mkdtemp(prefix="teachset-metrics-"), os.getpid()
    os.environ["PROMETHEUS_MULTIPROC_DIR"] = folder

    @atexit.register
    def remove() -> None:
        if os.getpid() == parent:
            shutil.rmtree(folder)


if settings.METRICS_TOKEN:
    _count_in_one_folder()
# A thread that holds a dataset's terms would wait up to 5 ms for its turn after each statement.
sys.setswitchinterval(0.0001)
warnings.filterwarnings("ignore", message="No directory at")  # static files come from the finders
application = behind_proxy(get_wsgi_application())
# Every view and template tag is loaded now, so that the first visitor does not wait for them.
reverse("home")
get_template("base.html")
