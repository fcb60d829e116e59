from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from curation.models import Role
from curation.routes import DatasetRoute
from payments.actions.adjusting import KINDS, adjust
from payments.actions.terms import set_terms
from payments.api.shapes import Amount, Priced
from payments.models import Terms
from payments.money import format_amount
from payments.queries.spending import adjustments_in, by_person, spent_by, terms_of


class TermsSerializer(Priced):
    rate = Amount()
    propose_rate = Amount(allow_null=True, help_text="Null follows `rate`.")
    relabel_rate = Amount(allow_null=True, help_text="Null follows `rate`.")
    review_rate = Amount()
    length_rate = Amount(help_text="Extra for an answer or relabel, per 1,000 input characters.")
    review_length_rate = Amount(help_text="The same for a review.")
    budget = Amount(allow_null=True, help_text="Null is no limit.")
    hourly_target = Amount(allow_null=True)
    review_days = serializers.IntegerField(help_text="After which unreviewed work is paid.")
    appeal_days = serializers.IntegerField()
    committed = Amount(read_only=True, help_text="Earned, or reserved for claimed work.")
    spent = serializers.SerializerMethodField()
    ran_out_at = serializers.DateTimeField(
        read_only=True, allow_null=True, help_text="Since when the budget has paused new work."
    )

    def get_spent(self, terms: Terms) -> str:
        return format_amount(spent_by(terms.dataset))


class BalanceSerializer(Priced):
    email = serializers.CharField()
    earned = Amount()
    owed = Amount(help_text="Also what is frozen in a payout that has no result yet.")
    paid = Amount()


class AdjustmentSerializer(Priced):
    id = serializers.IntegerField(read_only=True)
    email = serializers.CharField(source="user.email")
    kind = serializers.CharField(help_text=", ".join(KINDS))
    amount = Amount()
    reason = serializers.CharField(source="memo", help_text="The person reads it.")
    key = serializers.CharField(
        write_only=True,
        help_text="Any text of your own. A repeated request with the same key counts once.",
        error_messages={"required": "Give any new text, so that a repeated request counts once."},
    )
    author = serializers.CharField(read_only=True)
    created_at = serializers.DateTimeField(read_only=True)


class DatasetTerms(DatasetRoute):
    serializer_class = TermsSerializer

    def get(self, request: Request, slug: str) -> Response:
        """The rates, the budget and the deadlines."""
        return self.show(terms_of(self.dataset(Role.OWNER)))

    def patch(self, request: Request, slug: str) -> Response:
        """Change some of them. Work that is already claimed keeps its price."""
        dataset, body = self.dataset(Role.OWNER), self.read(TermsSerializer, partial=True)
        texts = {name: "" if value is None else str(value) for name, value in body.items()}
        return self.show(set_terms(dataset, self.user, **texts))


class Balances(DatasetRoute):
    serializer_class = BalanceSerializer

    @extend_schema(responses=BalanceSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """What each person has earned in this dataset, is owed and was paid."""
        self.paginator.ordering = "-user"  # type: ignore[union-attr]
        return self.show_page(by_person([self.dataset(Role.OWNER)]))


class Adjustments(DatasetRoute):
    serializer_class = AdjustmentSerializer

    @extend_schema(responses=AdjustmentSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Bonuses, corrections, deductions and top-ups."""
        return self.show_page(adjustments_in(self.dataset(Role.OWNER)))

    @extend_schema(responses={201: AdjustmentSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Add to a person's earnings or take from them, with a reason."""
        dataset, body = self.dataset(Role.OWNER), self.read(AdjustmentSerializer)
        email, reason = body.pop("user")["email"], body.pop("memo")
        return self.show(adjust(dataset, self.user, email=email, reason=reason, **body), 201)
