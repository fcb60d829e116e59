from functools import cached_property
from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.routes import Route
from curation.access import open_dataset
from curation.actions import joining, members
from curation.api.datasets import DatasetSerializer
from curation.models import Invitation, Membership, Role
from curation.queries.joining import invitations_to, open_datasets
from curation.queries.members import members_of, welcome_links
from curation.routes import DatasetRoute


class RoleSerializer(serializers.Serializer[Membership]):
    role = serializers.ChoiceField(Role.choices)


class MemberSerializer(RoleSerializer):
    id = serializers.IntegerField(read_only=True)
    email = serializers.CharField(source="user.email")
    is_confirmed = serializers.BooleanField(
        source="user.is_confirmed", read_only=True, help_text="If not, anyone may have typed it."
    )
    is_self_joined = serializers.BooleanField(read_only=True, help_text="By open sign-up.")
    welcome_link = serializers.SerializerMethodField(
        help_text="Where a newcomer sets a password. For the site's owner, on a site without mail."
    )

    def get_welcome_link(self, member: Membership) -> str | None:
        return self._links.get(member.pk)

    @cached_property
    def _links(self) -> dict[int, str]:
        shown = self.root.instance
        members = [shown] if isinstance(shown, Membership) else shown or []
        return welcome_links(self.context["request"], members)


class InvitationSerializer(serializers.ModelSerializer[Invitation]):
    role = serializers.ChoiceField(Role.choices, default=Role.CONTRIBUTOR)
    days = serializers.IntegerField(write_only=True, default=joining.USUAL_DAYS)
    is_single_use = serializers.BooleanField(default=False)
    link = serializers.CharField(read_only=True)

    class Meta:
        model = Invitation
        fields = ["id", "role", "days", "is_single_use", "code", "link", "uses", "expires_at"]
        read_only_fields = ["code", "uses", "expires_at"]


class OpenDatasetSerializer(serializers.Serializer[Any]):
    slug = serializers.CharField()
    name = serializers.CharField()
    guidelines = serializers.CharField()


class Members(DatasetRoute):
    serializer_class = MemberSerializer

    @extend_schema(responses=MemberSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The dataset's members."""
        return self.show_page(members_of(self.dataset(Role.OWNER)))

    def post(self, request: Request, slug: str) -> Response:
        """Give a role to whoever holds an address. 409 if its account has not confirmed it."""
        dataset, body = self.dataset(Role.OWNER), self.read(MemberSerializer)
        email = body["user"]["email"]
        return self.show(members.add_member(dataset, email, body["role"], self.user))


class OneMember(DatasetRoute):
    serializer_class = MemberSerializer

    @extend_schema(request=RoleSerializer)
    def patch(self, request: Request, slug: str, id: int) -> Response:
        """Change a member's role."""
        member = get_object_or_404(members_of(self.dataset(Role.OWNER)), pk=id)
        members.change_role(member, author=self.user, **self.read(RoleSerializer))
        return self.show(member)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str, id: int) -> Response:
        """Remove a member, and revoke the links that they knew. Their work and earnings stay."""
        member = get_object_or_404(members_of(self.dataset(Role.OWNER)), pk=id)
        members.remove_member(member, self.user)
        return Response(status=204)


class Invitations(DatasetRoute):
    serializer_class = InvitationSerializer

    @extend_schema(responses=InvitationSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The invitation links that still work."""
        return self.show_page(invitations_to(self.dataset(Role.OWNER)))

    @extend_schema(responses={201: InvitationSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Make a link that gives its holder a role."""
        dataset = self.dataset(Role.OWNER)
        return self.show(joining.invite(dataset, self.user, **self.read(InvitationSerializer)), 201)


class OneInvitation(DatasetRoute):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str, id: int) -> Response:
        """Revoke a link. Those who have joined by it stay."""
        invitation = get_object_or_404(self.dataset(Role.OWNER).invitations, pk=id)
        joining.revoke_invitation(invitation, self.user)
        return Response(status=204)


class AcceptInvitation(Route):
    serializer_class = DatasetSerializer

    @extend_schema(request=None)
    def post(self, request: Request, code: str) -> Response:
        """Take the role that an invitation gives."""
        slug = joining.accept_invitation(code, self.user).slug
        return self.show(open_dataset(self.user, slug, Role.CONTRIBUTOR))


class OpenDatasets(Route):
    serializer_class = OpenDatasetSerializer

    @extend_schema(responses=OpenDatasetSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The datasets that anyone may join."""
        return self.show_page(open_datasets())


class JoinOpenDataset(Route):
    serializer_class = DatasetSerializer

    @extend_schema(request=None)
    def post(self, request: Request, name: str) -> Response:
        """Become a contributor of the open dataset with this slug."""
        joining.join_open_dataset(name, self.user)
        return self.show(open_dataset(self.user, name, Role.CONTRIBUTOR))


urlpatterns = [
    path("datasets/<slug:slug>/members", Members.as_view()),
    path("datasets/<slug:slug>/members/<int:id>", OneMember.as_view()),
    path("datasets/<slug:slug>/invitations", Invitations.as_view()),
    path("datasets/<slug:slug>/invitations/<int:id>", OneInvitation.as_view()),
    path("invitations/<str:code>/accept", AcceptInvitation.as_view()),
    path("open-datasets", OpenDatasets.as_view()),
    path("open-datasets/<slug:name>/join", JoinOpenDataset.as_view()),
]
