from teachset.management.commands import start
from teachset.sample.install import install_sample


class Command(start.Command):
    help = "Add sample data and accounts, then run the site."

    def prepare(self, address: str) -> list[str]:
        accounts = [
            f"  {role:13}{user.email:28}{password}" for role, user, password in install_sample()
        ]
        return ["Sign in as one of these simulated people:", *accounts, ""]
