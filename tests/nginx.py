"""The documented nginx configuration, on loopback and with a certificate of its own."""

import socket
import subprocess
from contextlib import suppress

from tests.containers import free_port
from tests.processes import ROOT, eventually
from tests.services import program

TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


class Nginx:
    def __init__(self, site, upstream, sub_path=""):
        port = free_port()
        folder = site.folder / f"nginx-{port}"
        folder.mkdir()
        self.certificate = str(folder / "fullchain.pem")
        self.url = f"https://127.0.0.1:{port}{sub_path}"
        make = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
        names = "-addext subjectAltName=IP:127.0.0.1 -keyout privkey.pem -out fullchain.pem"
        subprocess.run([program("openssl"), *f"{make} {names}".split()], cwd=folder, check=True)

        server = (ROOT / "deploy/nginx.conf").read_text()
        for documented, here in {
            "listen 443": f"listen 127.0.0.1:{port}",
            "listen 80": f"listen 127.0.0.1:{free_port()}",
            "/etc/letsencrypt/live/example.com": str(folder),
            "location / ": f"location {sub_path}/ ",
            "http://127.0.0.1:8000": upstream,
        }.items():
            assert documented in server
            server = server.replace(documented, here)
        paths = "".join(f"{kind}_temp_path {kind};" for kind in TEMPORARY)
        (folder / "nginx.conf").write_text(
            "daemon off; master_process off; pid nginx.pid; events {}\n"
            f"http {{ access_log off; {paths}\n{server} }}"
        )
        site.launch([program("nginx"), "-p", folder, "-c", "nginx.conf", "-e", "stderr"], {})
        eventually(lambda: _listens(port))


def _listens(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True
