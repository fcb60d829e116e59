from payments.queries.earnings import earnings_of
from payments.queries.spending import spent_by, terms_of

__all__ = ["earnings_of", "spent_by", "terms_of"]
