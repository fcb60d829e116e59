from django.urls import path

from curation.views import datasets, health, joining, log, people, versions

urlpatterns = [
    path("new/", datasets.new_dataset, name="new-dataset"),
    path("d/<slug:slug>/settings/", datasets.general_settings, name="settings"),
    path("d/<slug:slug>/settings/people/", people.people, name="people"),
    path("d/<slug:slug>/people/<int:id>/remove/", people.remove_member, name="remove-member"),
    path("d/<slug:slug>/people/<int:id>/role/", people.change_role, name="change-role"),
    path("d/<slug:slug>/invitations/", people.invite, name="invite"),
    path("d/<slug:slug>/invitations/<int:id>/revoke/", people.revoke_invitation, name="uninvite"),
    path("d/<slug:slug>/sign-up/", people.set_sign_up, name="set-sign-up"),
    path("d/<slug:slug>/settings/log/", log.audit_log, name="log"),
    path("invitation/<str:code>/", joining.invitation, name="invitation"),
    path("join/", joining.choose_dataset, name="open-datasets"),
    path("join/<slug:name>/", joining.open_sign_up, name="join"),
    path("d/<slug:slug>/versions/", versions.versions, name="versions"),
    path("d/<slug:slug>/versions/compare/", versions.compare, name="compare"),
    path("d/<slug:slug>/comparisons/<int:id>/", versions.comparison, name="comparison"),
    path("d/<slug:slug>/health/", health.health, name="health"),
]
