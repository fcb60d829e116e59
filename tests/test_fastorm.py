import os
import socket
from contextlib import suppress

import pytest
from django.db import OperationalError, connection, transaction

from fastorm.reads import prepared
from fastorm.writes import delete, insert
from jobs.models import Mail

ODD = "100% o'clock \\ %s"


@prepared
def odd_mail_to(address):
    return Mail.objects.filter(address=address, subject=ODD, body__startswith="%")


def test_constants_and_arguments_stay_text_also_on_a_new_connection(database):
    wanted = insert(Mail(address=ODD, subject=ODD, body="%s"))
    insert(Mail(address=ODD, subject=ODD, body="s"))
    for _ in range(2):
        assert odd_mail_to(ODD) == [wanted]
        connection.close()
    delete(wanted)
    assert odd_mail_to(ODD) == []
    assert Mail.objects.count() == 1


def test_a_write_that_opens_its_transaction_is_rolled_back_with_it(database):
    with suppress(ZeroDivisionError), transaction.atomic():
        insert(Mail(address="a@example.com")).attempts / 0
    assert not Mail.objects.exists()


@pytest.mark.parametrize("database", ["postgresql"], indirect=True)
def test_a_connection_that_was_cut_is_an_outage(database):
    assert odd_mail_to(ODD) == []
    with socket.socket(fileno=os.dup(connection.connection.fileno())) as link:
        link.shutdown(socket.SHUT_RDWR)
    with pytest.raises(OperationalError):
        odd_mail_to(ODD)
    connection.close()
    assert odd_mail_to(ODD) == []
