from django.db import migrations

from curation.append_only import append_only


class Migration(migrations.Migration):
    dependencies = [("curation", "0002_search")]
    operations = [append_only("curation_entry", "The audit log")]
