from django.urls import include, path

from dashboard.views import (
    earnings,
    examples,
    fairness,
    files,
    overview,
    privacy,
    spending,
    suspects,
)

dataset_pages = [
    path("", overview.overview, name="overview"),
    path("examples/", examples.examples, name="examples"),
    path("examples/<int:id>/", examples.example, name="example"),
    path("examples/<int:id>/back-to/<int:revision>/", examples.go_back, name="go-back"),
    path("suspects/", suspects.suspects, name="suspects"),
    path("conflicts/", examples.conflicts, name="conflicts"),
    path("conflicts/<int:id>/", examples.decide_conflict, name="decide-conflict"),
    path("imports/", files.imports, name="imports"),
    path("imports/<int:id>/", files.one_import, name="import"),
    path("imports/<int:id>/cancel/", files.cancel_import, name="cancel-import"),
    path("imports/<int:id>/undo/", files.undo_import, name="undo-import"),
    path("export/", files.export, name="export"),
    path("spending/", spending.spending, name="spending"),
    path("fairness/", fairness.fairness, name="fairness"),
    path("fairness/top-ups/", fairness.give_top_ups, name="top-ups"),
]

urlpatterns = [
    path("", overview.home, name="home"),
    path("spending/", spending.all_spending, name="all-spending"),
    path("earnings/", earnings.earnings, name="earnings"),
    path("account/data/", privacy.download, name="my-data"),
    path("account/close/", privacy.close, name="close-account"),
    path("d/<slug:slug>/", include(dataset_pages)),
]
