"""Signing in to the page through TLS and nginx, and while Dovecot is down or set up otherwise."""

import http.client
import re
import ssl
import subprocess

import pytest

from servers import Machine, Web
from servers.dovecot import by_version, password_of
from servers.machine import HOST
from support import SOURCE
from support.mail import message
from support.processes import wait_for
from support.web import Client

ANA, BO, CY = USERS = [f"{name}@example.org" for name in ("ana", "bo", "cy")]
URL = f"https://{HOST}/whyfolder/"

NGINX = """
daemon off;
pid /run/nginx.pid;
error_log stderr;
user nobody nobody;
events {{}}
http {{
    access_log off;
    client_body_temp_path /run/body;
    proxy_temp_path /run/proxy;
    fastcgi_temp_path /run/fastcgi;
    uwsgi_temp_path /run/uwsgi;
    scgi_temp_path /run/scgi;
    server {{
        listen 127.0.0.1:443 ssl;
        ssl_certificate {certificate};
        ssl_certificate_key {certificate};
        include {source}/contrib/nginx/whyfolder.conf;
    }}
}}
"""


def certify(path, name):
    """Writes a key, and a certificate for that host which is its own authority."""
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                    "ec_paramgen_curve:prime256v1", "-nodes", "-subj", f"/CN={name}", "-addext",
                    f"subjectAltName=DNS:{name}", "-keyout", path, "-out", path],
                   check=True, capture_output=True)
    path.chmod(0o644)
    return path


class Site:
    """The page behind nginx with TLS. It checks passwords by STARTTLS, since the name of its
    Dovecot is not "localhost"."""

    def __init__(self, machine, imap_url=f"imap://{HOST}:1430"):
        self.machine = machine
        trusted = machine.directory(machine.root / "etc/ssl/certs") / "ca-certificates.crt"
        self.certificate = certify(trusted, HOST)
        self.web = Web(machine, USERS, web_url=URL, imap_url=imap_url)
        self.config = machine.root / self.web.dovecot.config.relative_to("/")
        self.original = self.config.read_text()
        self.configure()
        nginx = machine.write("nginx.conf", NGINX.format(certificate=trusted, source=SOURCE))
        machine.start("nginx", "nginx", "-e", "stderr", "-c", nginx,
                      ready=lambda: machine.listens(443))

    def configure(self, settings="", passdb=r"\g<0>", certificate=None):
        names = by_version(("ssl_cert = <", "ssl_key = <"),
                           ("ssl_server_cert_file = ", "ssl_server_key_file = "))
        tls = "".join(f"{name}{certificate or self.certificate}\n" for name in names)
        self.config.write_text(re.sub(r"(?ms)^passdb .*?^}", passdb, self.original)
                               + f"\nssl = yes\n{tls}{settings}\n")
        self.web.dovecot.restart()

    def visit(self, monkeypatch, source="127.0.0.1"):
        def connect(connection):
            context = ssl.create_default_context(cafile=self.certificate)
            connection.sock = context.wrap_socket(self.machine.connect(443, source),
                                                  server_hostname=HOST)
        monkeypatch.setattr(http.client.HTTPConnection, "connect", connect)
        client = Client(URL)
        client.headers["Origin"] = f"https://{HOST}"
        return client

    def try_password(self, client, user, password):
        client.get("sign-in")
        return client.request("POST", "sign-in",
                              f"token={client.token}&user={user}&password={password}")


@pytest.fixture(scope="module")
def site():
    with Machine() as machine:
        site = Site(machine)
        site.web.store.teach(BO, "Boats", [message("Sails", "Rope.")])
        yield site


@pytest.fixture
def client(site, monkeypatch):
    return site.visit(monkeypatch)


@pytest.fixture
def configure(site):
    yield site.configure
    site.configure()


def test_signing_in_behind_nginx_uses_tls_on_both_sides(site, client):
    reply = site.try_password(client, BO, password_of(BO))
    assert reply.status == 303 and "Secure" in reply.headers["Set-Cookie"]
    assert "Sails" in client.get("history").text
    wait_for(lambda: re.search(f"user=<{BO}>.*TLS", site.web.dovecot.daemon.log.read_text()), "TLS")


def test_the_log_has_the_address_that_nginx_saw(site, monkeypatch):
    site.visit(monkeypatch, "127.0.0.77").sign_in(ANA, "wrong", 403)
    assert f"sign-in from 127.0.0.77 failed for {ANA}" in site.web.daemon.log.read_text()


def test_a_certificate_that_is_not_trusted_gets_no_password(site, client, configure):
    configure(certificate=certify(site.machine.root / "stranger.pem", HOST))
    assert "cannot check your password" in client.sign_in(BO, password_of(BO), 503).text


def test_tries_while_the_password_database_is_down_lock_nobody_out(site, client, configure):
    """The passwords are on another IMAP server, at a port where nothing listens."""
    configure(passdb=by_version("passdb {\n driver = imap\n args = host=127.0.0.1 port=1499\n}",
                                "passdb imap {\n imapc_host = 127.0.0.1\n imapc_port = 1499\n}"))
    # One more than the failures that a mailbox is allowed before it must wait.
    for _ in range(4):
        page = client.sign_in(CY, password_of(CY), 503)
        assert "cannot check your password now" in page.text and "wrong" not in page.text
    assert "[UNAVAILABLE]" in site.web.daemon.log.read_text()
    configure()
    client.sign_in(CY, password_of(CY))


@pytest.mark.parametrize("settings", ["auth_mechanisms = login", "auth_mechanisms = cram-md5"])
def test_a_server_without_plain_still_checks_the_password(client, configure, settings):
    configure(settings)
    client.sign_in(BO, password_of(BO))
    assert "password is wrong" in client.sign_in(BO, "guess", 403).text


def test_a_server_that_takes_no_password_is_not_the_users_fault(site, client, configure):
    configure("auth_mechanisms = anonymous")
    assert "not set up to check passwords" in client.sign_in(BO, password_of(BO), 503).text
    assert "offers no way to log in with a password" in site.web.daemon.log.read_text()


def test_after_signing_in_the_visitor_is_where_they_wanted_to_be(client):
    form = client.get("folder", 403, name="Boats", part="words")
    wrong = client.post("sign-in", 403, **dict(form.hidden()), user=BO, password="guess")
    page = client.post("sign-in", **dict(wrong.hidden()), user=BO, password=password_of(BO))
    assert dict(wrong.hidden())["next"] == "folder?name=Boats" and page.text.startswith("Boats")


@pytest.mark.parametrize("link", ["//example.net/", "https://example.net/", "a?\r\nX: y", "../x"])
def test_the_page_to_go_on_to_is_always_one_of_ours(client, link):
    client.get("sign-in")
    page = client.post("sign-in", next=link, user=BO, password=password_of(BO))
    assert page.all("a", href="/whyfolder/", **{"aria-current": "page"})


def test_a_change_after_the_session_has_ended_is_said_not_to_be_made(site, client):
    client.sign_in(BO, password_of(BO))
    client.get("history")
    cookies = dict(client.cookies)
    client.post("sign-out")
    client.cookies = cookies
    form = client.post("history", 403, do="undo", number=1)
    assert "your change was not made" in form.text
    page = client.post("sign-in", **dict(form.hidden()), user=BO, password=password_of(BO))
    assert page.text.startswith("History") and "Your last change was not made" in page.text
    assert len(site.web.store.records(BO, "history")) == 1
