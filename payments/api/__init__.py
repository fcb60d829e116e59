from django.urls import path

from payments.api import earnings, payouts, terms
from payments.api.shapes import Amount, Priced

__all__ = ["Amount", "Priced", "urlpatterns"]

_DATASET = "datasets/<slug:slug>"

urlpatterns = [
    path("me/earnings", earnings.Earnings.as_view()),
    path("me/transfers", earnings.Transfers.as_view()),
    path("me/payouts", earnings.MyPayouts.as_view()),
    path("me/payout-details", earnings.Details.as_view()),
    path(f"{_DATASET}/terms", terms.DatasetTerms.as_view()),
    path(f"{_DATASET}/balances", terms.Balances.as_view()),
    path(f"{_DATASET}/adjustments", terms.Adjustments.as_view()),
    path(f"{_DATASET}/payouts", payouts.Payouts.as_view()),
    path(f"{_DATASET}/payouts/preview", payouts.PayoutPreview.as_view()),
    path(f"{_DATASET}/payouts/<int:id>", payouts.OnePayout.as_view()),
    path(f"{_DATASET}/payouts/<int:id>/lines", payouts.Lines.as_view()),
    path(f"{_DATASET}/payouts/<int:id>/file", payouts.File.as_view()),
    path(f"{_DATASET}/payouts/<int:id>/results", payouts.ResultFile.as_view()),
]
