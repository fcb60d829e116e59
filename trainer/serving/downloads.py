from django.http import FileResponse

from trainer.files import zipped
from trainer.models import Run
from trainer.queries import model_of


def model_download(run: Run) -> FileResponse:
    name = f"{run.dataset.slug}-run-{run.number}.zip"
    return FileResponse(zipped(model_of(run)), as_attachment=True, filename=name)
