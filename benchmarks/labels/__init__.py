"""Simulated people at work on a throwaway site, which importing this package sets up."""

import os
import tempfile

import django
from django.core.management import call_command

HOME = tempfile.TemporaryDirectory()
os.environ |= {"TEACHSET_HOME": HOME.name, "DATABASE_URL": "", "REDIS_URL": ""}
os.environ["DJANGO_SETTINGS_MODULE"] = "teachset.settings"
django.setup()
call_command("migrate", verbosity=0)
