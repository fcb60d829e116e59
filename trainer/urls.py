from django.urls import include, path

from trainer import views

urlpatterns = [
    path("", include("trainer.publishing.views")),
    path("d/<slug:slug>/", include("trainer.serving.views")),
    path("d/<slug:slug>/", include("trainer.steering.views")),
    path("d/<slug:slug>/runs/<int:number>/", include("trainer.insight.views")),
    path("d/<slug:slug>/settings/training/", views.training_settings, name="training"),
    path("d/<slug:slug>/runs/", views.runs, name="runs"),
    path("d/<slug:slug>/runs/start/", views.start_run, name="start-run"),
    path("d/<slug:slug>/runs/<int:number>/", views.run, name="run"),
    path("d/<slug:slug>/runs/<int:number>/cancel/", views.cancel_run, name="cancel-run"),
]
