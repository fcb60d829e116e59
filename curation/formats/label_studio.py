"""Label Studio's JSON export: a task's `data`, and one row for each of its annotations."""

from contextlib import suppress
from typing import Any

from curation.formats import names
from curation.formats.columns import likely_outputs
from curation.formats.records import ReadOptions, UnclearColumns
from curation.formats.table import Fields, RowError, names_in

ANNOTATION = "annotation"


def is_export(sample: list[Fields]) -> bool:
    return any(
        isinstance(task.get("data"), dict) and ("annotations" in task or len(task) == 1)
        for task in sample
    )


class Tasks:
    """Flattens tasks. The form field that holds the answer becomes the column "annotation".

    It has that fixed name because the first annotation may come long after the sample.
    """

    def __init__(self, sample: list[Fields], options: ReadOptions) -> None:
        data = names_in(task["data"] for task in sample if isinstance(task.get("data"), dict))
        form: list[str] = []
        for task in sample:
            with suppress(RowError):  # reported when the task's turn comes
                form = names_in([form, *_annotations(task)])
        self.columns = names_in([data, form if len(form) > 1 else [], [ANNOTATION]])
        self.input_column = data[0] if len(data) == 1 else ""
        self.output_column = ANNOTATION
        self._wants_answer = options.output_column in ("", ANNOTATION)
        self._answer_field = self._choose(form)

    def flatten(self, task: Fields) -> list[Fields]:
        data = task.get("data")
        if not isinstance(data, dict):
            raise RowError('the task has no "data"')
        annotations = _annotations(task)
        self._answer_field = self._answer_field or self._choose(names_in(annotations))
        for annotation in annotations:
            if self._answer_field in annotation:
                annotation[ANNOTATION] = annotation.pop(self._answer_field)
        return [data | annotation for annotation in annotations] or [data]

    def _choose(self, form: list[str]) -> str:
        if not (form and self._wants_answer):
            return ""
        likely = likely_outputs(form) or form
        if len(likely) > 1:
            raise UnclearColumns(
                f"The annotations have the fields {names.listed(likely)}. "
                "Choose the output column (--output-column NAME).",
                names_in([self.columns, form]),
            )
        return likely[0]


def _annotations(task: Fields) -> list[Fields]:
    """For each annotation that was not skipped, the texts by form field."""
    try:
        forms = [
            {str(result["from_name"]): _texts(result) for result in annotation["result"]}
            for annotation in task.get("annotations") or []
            if not annotation.get("was_cancelled")
        ]
    except AttributeError, KeyError, TypeError:
        raise RowError("an annotation is not as Label Studio writes it") from None
    answers = [{field: texts for field, texts in form.items() if texts} for form in forms]
    if any(forms) and not any(answers):
        raise RowError("the annotation holds no text: only text areas and choices can be read")
    return [answer for answer in answers if answer]


def _texts(result: Fields) -> Any:
    value = result["value"]
    return None if "labels" in value else value.get("text") or value.get("choices")
