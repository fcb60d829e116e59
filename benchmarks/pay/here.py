import os
from collections.abc import Iterator
from contextlib import contextmanager

import django

from benchmarks.data.sites import Site, fresh_site


@contextmanager
def site_in_this_process(postgres: str) -> Iterator[Site]:
    """A fresh site, whose models and actions can be imported inside the block."""
    with fresh_site(postgres) as site:
        os.environ |= site.environment | {"DJANGO_SETTINGS_MODULE": "teachset.settings"}
        django.setup()
        yield site
