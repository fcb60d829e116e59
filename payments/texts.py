from django.core.exceptions import ValidationError

from curation.validation import check_text


def one_line(text: str, what: str, longest: int = 200) -> str:
    """A reason or an address, as it will stand in one cell of a sheet."""
    check_text(text, what)
    line = " ".join(text.split())
    if len(line) > longest:
        raise ValidationError(f"{what} has at most {longest} characters.")
    return line
