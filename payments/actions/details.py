from django.core.exceptions import ValidationError
from django.core.validators import validate_email

from accounts.actions import require_password, still_theirs
from accounts.models import User
from curation.formats.formula_guard import guard
from payments.actions.notices import tell_details_changed
from payments.actions.recording import record_details
from payments.models import Method, PayoutDetails
from payments.queries.payouts import details_of
from payments.texts import one_line

LONGEST_PAYPAL_ADDRESS = 127


def set_details(user: User, *, method: str, address: str, password: str) -> PayoutDetails:
    """Whoever holds only a session or a token cannot redirect a person's money."""
    if method not in Method.values:
        raise ValidationError(f"The method is {' or '.join(Method.values)}.")
    address = one_line(address, "The address", longest=300)
    if method == Method.PAYPAL:
        _check_paypal(address)
    require_password(user, password)
    with still_theirs(user):
        return _replace_details(user, method, address)


def _replace_details(user: User, method: str, address: str) -> PayoutDetails:
    if current := details_of(user):
        if (current.method, current.address) == (method, address):
            return current
        current.is_current = False
        current.save(update_fields=["is_current"])
    details = PayoutDetails.objects.create(user=user, method=method, address=address)
    tell_details_changed(user, details)
    record_details(user, "Payout details changed")
    return details


def _check_paypal(address: str) -> None:
    try:
        validate_email(address)
    except ValidationError:
        raise ValidationError("For PayPal, give the e-mail address of your account.") from None
    # PayPal's file must hold it exactly, so nothing could keep it from being read as a formula.
    if guard(address) != address:
        raise ValidationError(f"A PayPal address cannot begin with {address[0]}.")
    if len(address.encode()) > LONGEST_PAYPAL_ADDRESS:
        raise ValidationError(f"A PayPal address has at most {LONGEST_PAYPAL_ADDRESS} characters.")
