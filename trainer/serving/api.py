from django.http import FileResponse
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from curation.models import Role
from curation.routes import DatasetRoute
from trainer.figures import beats_baseline
from trainer.queries import find_run
from trainer.serving import queries
from trainer.serving import serializers as shapes
from trainer.serving.actions import end_trial, serve, set_serving
from trainer.serving.downloads import model_download
from trainer.serving.predicting import predict
from trainer.serving.request_log import report


class Predict(DatasetRoute):
    @extend_schema(request=shapes.QuestionSerializer, responses=shapes.ReplySerializer)
    def post(self, request: Request, slug: str) -> Response:
        """Ask the served model. Contributors may only if the owner allows it."""
        serving = queries.open_serving(self.dataset(Role.CONTRIBUTOR))
        reply = predict(serving, **self.read(shapes.QuestionSerializer))
        predictions = [  # a serializer would take as long as the model
            {**best._asdict(), "others": [other._asdict() for other in others]}
            for best, *others in reply.answers
        ]
        model = {"run": reply.run.number, "beats_baseline": beats_baseline(reply.run)}
        return Response({**model, "predictions": predictions})


class ReportPrediction(DatasetRoute):
    @extend_schema(request=shapes.WrongPredictionSerializer, responses={204: None})
    def post(self, request: Request, slug: str) -> Response:
        """Report a wrong prediction, so that it becomes a training task. Needs logging."""
        serving = queries.open_serving(self.dataset(Role.CONTRIBUTOR))
        report(serving, **self.read(shapes.WrongPredictionSerializer))
        return Response(status=204)


class ServingSettings(DatasetRoute):
    serializer_class = shapes.ServingSerializer

    def get(self, request: Request, slug: str) -> Response:
        """How the dataset's model is served."""
        return self.show(queries.serving_of(self.dataset(Role.OWNER)))

    def patch(self, request: Request, slug: str) -> Response:
        """Change who may ask, the share of a trial, or logging."""
        dataset = self.dataset(Role.OWNER)
        return self.show(set_serving(dataset, **self.read(shapes.ServingSerializer, partial=True)))


class Models(DatasetRoute):
    serializer_class = shapes.SlotSerializer

    @extend_schema(responses=shapes.SlotSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """For each direction, the runs whose models are served, on trial and to roll back to."""
        return self.show_page(self.dataset(Role.REVIEWER).slots.all())


class Serve(DatasetRoute):
    serializer_class = shapes.SlotSerializer

    @extend_schema(request=shapes.ServeSerializer)
    def post(self, request: Request, slug: str, number: int) -> Response:
        """Promote this run's model, or roll back to it."""
        run = find_run(self.dataset(Role.OWNER), number)
        return self.show(serve(run, **self.read(shapes.ServeSerializer)))


class Trial(DatasetRoute):
    serializer_class = shapes.TrialFiguresSerializer

    def get(self, request: Request, slug: str, number: int) -> Response:
        """Latency and disagreements, over the latest requests to this run's model on trial."""
        run = find_run(self.dataset(Role.REVIEWER), number)
        return self.show(queries.trial_figures(run))

    def delete(self, request: Request, slug: str, number: int) -> Response:
        """End its trial. The served model gets all the traffic again."""
        end_trial(find_run(self.dataset(Role.OWNER), number))
        return Response(status=204)


class DownloadModel(DatasetRoute):
    @extend_schema(responses={(200, "application/zip"): bytes})
    def get(self, request: Request, slug: str, number: int) -> FileResponse:
        """The run's model, for `teachset.model.load`."""
        return model_download(find_run(self.dataset(Role.OWNER), number))


class Requests(DatasetRoute):
    serializer_class = shapes.LoggedInputSerializer

    @extend_schema(responses=shapes.LoggedInputSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The logged inputs, the latest first. Test examples are left out."""
        return self.show_page(queries.log_of(self.dataset(Role.REVIEWER)).select_related("run"))


class RequestDrift(DatasetRoute):
    serializer_class = shapes.DriftSerializer

    def get(self, request: Request, slug: str) -> Response:
        """How far the logged inputs are from those that the served model was trained on."""
        return self.show(queries.drift_of(self.dataset(Role.REVIEWER)))


urlpatterns = [
    path("predict", Predict.as_view()),
    path("predict/report", ReportPrediction.as_view()),
    path("serving", ServingSettings.as_view()),
    path("models", Models.as_view()),
    path("runs/<int:number>/serve", Serve.as_view()),
    path("runs/<int:number>/trial", Trial.as_view()),
    path("runs/<int:number>/model", DownloadModel.as_view()),
    path("requests", Requests.as_view()),
    path("drift", RequestDrift.as_view()),
]
