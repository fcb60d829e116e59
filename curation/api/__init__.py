from curation.api import datasets, log, people

urlpatterns = [*datasets.urlpatterns, *people.urlpatterns, *log.urlpatterns]
