from django.urls import path

from payments.views import details, payouts, terms

urlpatterns = [
    path("earnings/details/", details.payout_details, name="payout-details"),
    path("d/<slug:slug>/settings/pay/", terms.pay_settings, name="pay"),
    path("d/<slug:slug>/adjustments/", terms.adjustments, name="adjustments"),
    path("d/<slug:slug>/payouts/", payouts.payouts, name="payouts"),
    path("d/<slug:slug>/payouts/<int:id>/", payouts.payout, name="payout"),
    path("d/<slug:slug>/payouts/<int:id>/file/", payouts.file, name="payout-file"),
]
