from payments.models.ledger import Account, Transfer
from payments.models.payouts import Line, Method, Payout, PayoutDetails
from payments.models.terms import Reservation, Terms

__all__ = [
    "Account",
    "Line",
    "Method",
    "Payout",
    "PayoutDetails",
    "Reservation",
    "Terms",
    "Transfer",
]
