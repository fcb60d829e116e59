from django.urls import path

from payments import views

urlpatterns = [path("d/<slug:slug>/settings/pay/", views.pay_settings, name="pay")]
