"""Which payout carried an amount."""

from payments.models import Account, Line, Transfer


class Trail:
    """One person's payouts from one dataset."""

    def __init__(self, account: Account) -> None:
        lines = Line.objects.filter(user__pk=account.user_id, payout__dataset=account.dataset_id)
        self.lines = list(lines.select_related("payout").order_by("payout"))
        failed = [line.reference for line in self.lines if line.state == Line.State.FAILED]
        returns = Transfer.objects.filter(reference__in=failed, kind=Transfer.Kind.FAILED)
        self.returned_by = dict(returns.values_list("reference", "pk"))

    def line_of(self, transfer_id: int) -> Line | None:
        """The first payout to cover the transfer or, where that failed, to cover the return."""
        for line in self.lines:
            if transfer_id <= line.payout.through:
                if line.state != Line.State.FAILED:
                    return line
                transfer_id = self.returned_by[line.reference]
        return None
