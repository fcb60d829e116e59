from django.urls import path

from labeling import views

urlpatterns = [
    path("d/<slug:slug>/work/", views.work, name="work"),
    path("d/<slug:slug>/propose/", views.propose, name="propose"),
    path("d/<slug:slug>/review/", views.review, name="review"),
    path("assignments/<int:id>/", views.act, name="assignment"),
    path("assignments/<int:id>/renew/", views.renew, name="renew"),
    path("earnings/", views.my_work, name="earnings"),
]
