from dataclasses import fields
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpRequest

from curation.formats.records import NO_COLUMN, ReadOptions
from curation.models import Dataset, Role, Status
from curation.queries.browsing import Filters
from curation.splits import Split


def typed_text(text: str) -> str:
    """What a person typed in a text area: browsers send each line end as CRLF."""
    return text.replace("\r\n", "\n").replace("\r", "\n")


def posted_text(request: HttpRequest, name: str) -> str:
    return typed_text(request.POST.get(name, ""))


def posted_numbers(request: HttpRequest, name: str) -> list[int]:
    return [int(text) for text in request.POST.getlist(name) if text.isdecimal() and len(text) < 18]


def posted_number(request: HttpRequest, name: str) -> int | None:
    return next(iter(posted_numbers(request, name)), None)


def cleaned(form: forms.BaseForm) -> dict[str, Any]:
    if not form.is_valid():
        raise ValidationError(
            [f"{name}: {problem}" for name in form.errors for problem in form.errors[name]]
        )
    return form.cleaned_data


class NewDatasetForm(forms.ModelForm):  # type: ignore[type-arg]
    slug = forms.CharField(
        label="Short name",
        required=False,
        help_text="For addresses and commands. It cannot change. Empty makes one from the name.",
    )

    class Meta:
        model = Dataset
        fields = ["name", "kind", "guidelines"]
        widgets = {"kind": forms.RadioSelect}

    field_order = ["name", "slug"]


class DatasetForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Dataset
        fields = ["name", "guidelines", "licence"]


class MemberForm(forms.Form):
    email = forms.EmailField(label="E-mail address")
    role = forms.ChoiceField(choices=Role.choices)


class InvitationForm(forms.Form):
    role = forms.ChoiceField(choices=Role.choices)
    days = forms.TypedChoiceField(
        label="Works for",
        coerce=int,
        initial=7,
        choices=[(1, "A day"), (7, "A week"), (30, "30 days"), (365, "A year")],
    )
    is_single_use = forms.BooleanField(label="For one person only", required=False)


class FilterForm(forms.Form):
    q = forms.CharField(
        label="Search", required=False, strip=False, max_length=1000, help_text="In any case."
    )
    side = forms.ChoiceField(
        label="Search in",
        required=False,
        choices=[("", "Inputs and outputs"), ("input", "Inputs"), ("output", "Outputs")],
    )
    split = forms.ChoiceField(required=False, choices=[("", "Any"), *Split.choices])
    status = forms.ChoiceField(required=False, choices=[("", "Not removed"), *Status.choices[:3]])
    contributor = forms.CharField(required=False, help_text="An address or a pseudonym.")
    tag = forms.CharField(required=False)
    min_loss = forms.FloatField(label="Loss at least", required=False)
    since = forms.DateField(
        label="Changed from", required=False, widget=forms.DateInput({"type": "date"})
    )
    until = forms.DateField(
        label="Changed until", required=False, widget=forms.DateInput({"type": "date"})
    )

    def filters(self) -> Filters:
        values = cleaned(self)
        return Filters(**{field.name: values[field.name] for field in fields(Filters)})


class BrowseForm(FilterForm):
    sort = forms.ChoiceField(
        required=False, choices=[("", "Latest change"), ("loss", "Highest loss")]
    )
    cursor = forms.CharField(
        required=False, max_length=200, help_text="From a previous page, or `last`."
    )


class ImportForm(forms.Form):
    """How to read an upload. The columns become menus once the file is known to have them."""

    COLUMNS = ("input_column", "output_column", "split_column", "group_column")

    input_column = forms.ChoiceField(label="Input", required=False)
    output_column = forms.ChoiceField(label="Output", required=False)
    split_column = forms.ChoiceField(label="Split", required=False)
    group_column = forms.ChoiceField(
        label="Group", required=False, help_text="Rows of one group get the same split."
    )
    split = forms.ChoiceField(
        label="Rows that name no split",
        required=False,
        choices=[("", "Divide 80/10/10"), *Split.choices],
    )
    no_header = forms.BooleanField(label="The first row is data, not a header", required=False)
    skip_refused = forms.BooleanField(
        label="Import the good rows even if some are refused", required=False
    )
    encoding = forms.CharField(required=False, help_text="UTF-8 unless you name another: cp1252")
    separator = forms.CharField(required=False, strip=False, help_text="tab, comma, space, none, |")
    quotes = forms.ChoiceField(
        label="Quote marks",
        required=False,
        choices=[("", "Automatic"), ("csv", "Wrap cells"), ("keep", "Are part of the text")],
    )
    sheet = forms.CharField(required=False, help_text="Of a workbook.")

    def offer(self, columns: list[str], chosen: ReadOptions) -> None:
        for name in self.COLUMNS:
            found = getattr(chosen, name)
            automatic = f"Automatic: {found}" if found not in ("", NO_COLUMN) else "Automatic"
            choices = [("", automatic), *((column, column) for column in columns)]
            if name != "input_column":
                choices.append((NO_COLUMN, "None"))
            self.fields[name].choices = choices  # type: ignore[attr-defined]


def read_options(values: dict[str, Any]) -> ReadOptions:
    """The values that are options for reading, from among others."""
    names = {field.name for field in fields(ReadOptions)}
    return ReadOptions(**{name: value for name, value in values.items() if name in names})
