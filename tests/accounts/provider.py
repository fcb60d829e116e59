"""A small OpenID Connect provider on loopback, which can also be made to lie."""

import json
import secrets
import time
from base64 import b64encode, urlsafe_b64encode
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import KeySet, RSAKey

CLIENT, SECRET = "teachset", "secret"


def new_key():
    return RSAKey.generate_key(2048, {"kid": "1"})


class Provider(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url, self.key, self.grants = f"http://127.0.0.1:{self.server_port}", new_key(), {}
        Thread(target=self.serve_forever, daemon=True).start()

    def sign_in(self, address, claims, key=None, profile=None):
        """What its sign-in page does. Returns where it sends the browser."""
        asked, code, now = (
            dict(parse_qsl(urlsplit(address).query)),
            secrets.token_hex(),
            time.time(),
        )
        usual = {"iss": self.url, "aud": asked["client_id"], "nonce": asked["nonce"], "sub": "1"}
        claims = {**usual, "iat": int(now), "exp": int(now + 60), **claims}
        id_token = jwt.encode({"alg": "RS256", "kid": "1"}, claims, key or self.key)
        self.grants[code], self.profile = (asked["code_challenge"], id_token), profile
        return f"{asked['redirect_uri']}?{urlencode({'code': code, 'state': asked['state']})}"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = self.server.url
        documents = {
            "/keys": KeySet([self.server.key]).as_dict(private=False),
            "/profile": getattr(self.server, "profile", None),
            "/.well-known/openid-configuration": {
                "issuer": url,
                "authorization_endpoint": f"{url}/sign-in",
                "token_endpoint": f"{url}/token",
                "userinfo_endpoint": f"{url}/profile",
                "jwks_uri": f"{url}/keys",
            },
        }
        self.answer(200, documents[self.path])

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        challenge, id_token = self.server.grants.pop(form["code"], (None, None))
        proof = urlsafe_b64encode(sha256(form["code_verifier"].encode()).digest()).decode()
        client = f"Basic {b64encode(f'{CLIENT}:{SECRET}'.encode()).decode()}"
        if proof.rstrip("=") != challenge or self.headers["Authorization"] != client:
            return self.answer(400, {"error": "invalid_grant"})
        return self.answer(200, {"access_token": "a", "token_type": "Bearer", "id_token": id_token})

    def answer(self, status, body):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())
