from django.urls import include, path

from labeling.api import answering, quality, reviewing

dataset_routes = [
    path("tasks/next", answering.NextTask.as_view()),
    path("proposals", answering.Proposals.as_view()),
    path("inputs/check", answering.CheckInput.as_view()),
    path("reviews/next", reviewing.NextReview.as_view()),
    path("reviews/page", reviewing.ReviewPage.as_view()),
    path("reports", reviewing.Reports.as_view()),
    path("reports/<int:id>/decide", reviewing.DecideReport.as_view()),
    path("workload", quality.Workload.as_view()),
    path("backlog", quality.Backlog.as_view()),
    path("policy", quality.DatasetPolicy.as_view()),
    path("exemplars", quality.Exemplars.as_view()),
    path("scorecards", quality.Scorecards.as_view()),
    path("scorecards/<int:id>/actions", quality.Intervene.as_view()),
    path("audit", quality.LatestAudit.as_view()),
]
assignment_routes = [
    path("submit", answering.Submit.as_view()),
    path("check", answering.CheckAnswer.as_view()),
    path("skip", answering.Skip.as_view()),
    path("report", answering.Report.as_view()),
    path("take-back", answering.TakeBack.as_view()),
    path("review", reviewing.Decide.as_view()),
    path("undo", reviewing.Undo.as_view()),
]

urlpatterns = [
    path("assignments/<int:id>/", include(assignment_routes)),
    path("datasets/<slug:slug>/", include(dataset_routes)),
    path("me/submissions", answering.Submissions.as_view()),
    path("submissions/<int:id>/appeal", answering.Appeal.as_view()),
]
