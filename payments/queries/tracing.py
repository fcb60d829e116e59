"""Which payout carried an amount."""

from payments.models import Line, Transfer


class Trail:
    """One person's payouts from one dataset."""

    def __init__(self, dataset_id: int, user_id: int) -> None:
        lines = Line.objects.filter(user=user_id, payout__dataset=dataset_id)
        self.lines = {
            line.reference: line for line in lines.select_related("payout").order_by("pk")
        }
        failed = [name for name, line in self.lines.items() if line.state == Line.State.FAILED]
        returns = Transfer.objects.filter(reference__in=failed, kind=Transfer.Kind.FAILED)
        self.returned_by = dict(returns.values_list("reference", "pk"))

    def line_of(self, transfer_id: int) -> Line | None:
        """The first payout to cover the transfer or, where that failed, to cover the return."""
        for reference, line in self.lines.items():
            if transfer_id <= line.payout.through:
                if line.state != Line.State.FAILED:
                    return line
                transfer_id = self.returned_by[reference]
        return None

    def named(self, transfer: Transfer) -> Line | None:
        return self.lines.get(transfer.reference)
