from django.urls import path

from curation.views import datasets, insight

urlpatterns = [
    path("new/", datasets.new_dataset, name="new-dataset"),
    path("d/<slug:slug>/settings/", datasets.general_settings, name="settings"),
    path("d/<slug:slug>/settings/people/", datasets.people, name="people"),
    path("d/<slug:slug>/people/<int:id>/remove/", datasets.remove_member, name="remove-member"),
    path("d/<slug:slug>/versions/", insight.versions, name="versions"),
    path("d/<slug:slug>/versions/compare/", insight.compare, name="compare"),
    path("d/<slug:slug>/comparisons/<int:id>/", insight.comparison, name="comparison"),
    path("d/<slug:slug>/health/", insight.health, name="health"),
]
