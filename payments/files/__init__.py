"""The files that go out to PayPal, a bank or an accountant, and the results that come back."""
