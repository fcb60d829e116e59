from curation.api import datasets, people

urlpatterns = [*datasets.urlpatterns, *people.urlpatterns]
