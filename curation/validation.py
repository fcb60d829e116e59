from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Model

from curation.formats.limits import text_problem
from curation.formats.records import FileError


def check_text(text: str, what: str, *, may_be_blank: bool = False) -> None:
    """The same rules for typed text as for imported text."""
    if problem := text_problem(text):
        raise ValidationError(f"{what} {problem}.")
    if not may_be_blank and not text.strip():
        raise ValidationError(f"{what} is empty.")


def save_checked(instance: Model, **values: Any) -> None:
    """Set these fields, validate them by the model's own rules, and save nothing else."""
    for name, value in values.items():
        if isinstance(value, str):
            check_text(value, f"The {name}", may_be_blank=True)
        setattr(instance, name, value)
    instance.clean_fields(exclude={field.name for field in instance._meta.fields} - set(values))
    instance.save(update_fields=None if instance._state.adding else list(values))


@contextmanager
def file_errors_refused() -> Iterator[None]:
    try:
        yield
    except FileError as error:
        raise ValidationError(str(error)) from error
