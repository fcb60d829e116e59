from django.urls import include, path

from labeling.views import bench, editor, grid, my_work, proposing, quality

dataset_pages = [
    path("work/", bench.work, name="work"),
    path("propose/", proposing.propose, name="propose"),
    path("propose/check/", proposing.check_input, name="check-input"),
    path("review/", bench.review, name="review"),
    path("review/grid/", grid.grid, name="grid"),
    path("quality/", quality.quality, name="quality"),
    path("quality/audit/", quality.start_audit, name="start-audit"),
    path("quality/people/<int:id>/", quality.change_standing, name="change-standing"),
    path("quality/reports/<int:id>/", quality.decide_report, name="decide-report"),
    path("settings/quality/", quality.quality_settings, name="quality-settings"),
]

urlpatterns = [
    path("d/<slug:slug>/", include(dataset_pages)),
    path("assignments/<int:id>/", bench.act, name="assignment"),
    path("assignments/<int:id>/renew/", bench.renew, name="renew"),
    path("assignments/<int:id>/check/", editor.check, name="check-answer"),
    path("my-work/", my_work.my_work, name="my-work"),
    path("submissions/<int:id>/appeal/", my_work.appeal, name="appeal"),
]
