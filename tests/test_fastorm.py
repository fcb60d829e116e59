from django.db import connection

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
