from django.urls import include, path

from dashboard.api import examples, fairness, files, privacy, spending

dataset_routes = [
    path("examples", examples.Examples.as_view()),
    path("examples/actions", examples.Act.as_view()),
    path("examples/<int:id>", examples.OneExample.as_view()),
    path("examples/<int:id>/back-to/<int:revision>", examples.GoBack.as_view()),
    path("conflicts", examples.Conflicts.as_view()),
    path("conflicts/<int:id>/decide", examples.DecideConflict.as_view()),
    path("imports", files.Imports.as_view()),
    path("imports/<int:id>", files.OneImport.as_view()),
    path("imports/<int:id>/preview", files.PreviewImport.as_view()),
    path("imports/<int:id>/start", files.StartImport.as_view()),
    path("imports/<int:id>/cancel", files.CancelImport.as_view()),
    path("imports/<int:id>/undo", files.UndoImport.as_view()),
    path("export", files.ExportDataset.as_view()),
    path("spending", spending.DatasetSpending.as_view()),
    path("spending/export", spending.DatasetAccounts.as_view()),
    path("fairness", fairness.Fairness.as_view()),
    path("top-ups", fairness.TopUps.as_view()),
    path("hours", fairness.MyHours.as_view()),
]

urlpatterns = [
    path("datasets/<slug:slug>/", include(dataset_routes)),
    path("me/data", privacy.MyData.as_view()),
    path("me/close", privacy.CloseAccount.as_view()),
    path("me/spending", spending.AllSpending.as_view()),
    path("me/spending/export", spending.AllAccounts.as_view()),
    path("me/statement", fairness.Statement.as_view()),
]
