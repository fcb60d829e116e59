from payments.queries.earnings import earnings_of, transfers_to
from payments.queries.spending import spent_by, terms_of

__all__ = ["earnings_of", "spent_by", "terms_of", "transfers_to"]
