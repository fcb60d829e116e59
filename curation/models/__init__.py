from curation.models.datasets import Dataset, Membership, Role
from curation.models.examples import Change, Conflict, Example, Revision, Status, Tag
from curation.models.imports import Import
from curation.models.joining import Invitation, Removal
from curation.models.log import Entry
from curation.models.snapshots import Report, Snapshot

__all__ = [
    "Change",
    "Conflict",
    "Dataset",
    "Entry",
    "Example",
    "Import",
    "Invitation",
    "Membership",
    "Removal",
    "Report",
    "Revision",
    "Role",
    "Snapshot",
    "Status",
    "Tag",
]
