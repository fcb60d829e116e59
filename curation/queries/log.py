from django.core.exceptions import ValidationError
from django.db.models import QuerySet

from curation.models import Dataset, Entry


def log_of(dataset: Dataset, topic: str = "") -> QuerySet[Entry]:
    if topic not in ("", *Entry.Topic.values):
        raise ValidationError(f"The topic is one of {', '.join(Entry.Topic.values)}.")
    entries = Entry.objects.filter(dataset=dataset).select_related("author", "subject")
    return (entries.filter(topic=topic) if topic else entries).order_by("-pk")
