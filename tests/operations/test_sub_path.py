import re

from django.test import override_settings
from django.urls import set_script_prefix

from accounts.actions import request_password_reset
from tests.dashboard.test_access import TABLE
from tests.dashboard.walking import Visitor
from tests.outbox import sent_mail
from tests.processes import ROOT
from tests.services import sqlite_only
from trainer.publishing.actions import announce_runs

# In an attribute, or wherever the site's own origin is written out.
ADDRESS = re.compile(r"""(?:=["']|http://testserver|http://127\.0\.0\.1:8000)(/[^"'\s<]*)""")


@sqlite_only
def test_no_page_answer_or_mail_leads_out_of_the_sub_path(scene, request):
    sent_mail()
    request.addfinalizer(lambda: set_script_prefix("/"))
    set_script_prefix("/sub")  # as the WSGI handler would
    found = {}
    with override_settings(FORCE_SCRIPT_NAME="/sub", STATIC_URL="/sub/static/", SENDS_MAIL=True):
        owner, contributor = Visitor(scene.team.owner), Visitor(scene.team.contributor)
        visitors = {"anyone": Visitor(None), "that contributor": contributor}
        for (route, is_in_dataset), rule in TABLE.items():
            visitor, slug = visitors.get(rule, owner), "roman" if is_in_dataset else None
            for visit in visitor.visit(scene.fill(route), slug):
                is_zip = "zip" in visit.headers.get("Content-Type", "")
                text = f'{"" if is_zip else visit.text} ="{visit.headers.get("Location")}"'
                found |= dict.fromkeys(ADDRESS.findall(text), visit.request)
        request_password_reset(scene.colleague.email)
        scene.team.add("stranger")
        announce_runs()
        for mail in sent_mail():
            found |= dict.fromkeys(ADDRESS.findall(mail.body), mail.subject)
    assert len(found) > 80
    assert {path: where for path, where in found.items() if not path.startswith("/sub/")} == {}


def test_no_script_or_style_sheet_names_an_address():
    for file in (ROOT / "static").glob("*.[jc]s*"):
        assert not re.findall(r"""(?:["'`]|url\()/\w""", file.read_text()), file.name
