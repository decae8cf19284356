"""What whyfolder web refuses."""

import select
import socket
import subprocess
import threading
import time
from urllib.parse import urlencode

import pytest

from support import WHYFOLDER
from support.account import Account
from support.topics import imported
from support.web import Client, serving

PAGES = ["", "message?id=0", "folders", "folder?name=Garden", "trend", "history", "progress",
         "concepts", "thumbnail?id=0"]
CHANGE = {"do": "filing-on", "after": "0"}


@pytest.fixture(scope="module")
def account(tmp_path_factory):
    account = Account(tmp_path_factory.mktemp("guards"))
    imported(account, 3)
    return account


@pytest.fixture(scope="module")
def web(account):
    with serving(account.command("web")) as client:
        yield client
    assert account.records("history") == []


@pytest.mark.parametrize("link", PAGES)
@pytest.mark.parametrize("cookies", [{}, {"whyfolder": "0" * 32}, {"whyfolder": ""}])
def test_no_page_is_served_without_a_session(web, link, cookies):
    stranger = Client(web.url)
    stranger.cookies = dict(cookies)
    assert "not signed in" in stranger.get(link, 403).text
    stranger.post(link, 403, token=web.token, **CHANGE)


@pytest.mark.parametrize("token", ["", "0" * 32])
def test_a_wrong_link_does_not_sign_in(web, token):
    assert "Set-Cookie" not in Client(web.url).get("sign-in", 403, token=token).headers


def test_a_change_needs_post_and_the_token_of_its_own_session(account, web):
    other = Client(web.url)
    other.get(web.entrance)
    for token in ("", "0" * 32, other.token):
        web.post("folders", 403, token=token, **CHANGE)
    web.get("folders", token=web.token, **CHANGE)
    body = urlencode({"token": web.token, **CHANGE})
    assert web.request("POST", "folders", body, Origin="http://example.net").status == 403
    assert account.records("history") == []


@pytest.mark.parametrize("host", ["example.net", "127.0.0.1", "127.0.0.1:1", ""])
def test_another_host_name_is_refused(web, host):
    assert web.request("GET", "", Host=host).status == 421


def test_the_private_path_is_told_to_nobody(web):
    page = Client(web.url).request("GET", "/")
    assert page.status == 404 and web.address.path.encode() not in page.body


def test_the_cookie_and_the_policy_are_strict(web):
    page = Client(web.url).request("GET", web.entrance)
    assert {"HttpOnly", "SameSite=Lax", f"Path={web.address.path}"} <= set(
        page.headers["Set-Cookie"].split("; "))
    headers = web.get().headers
    policy = headers["Content-Security-Policy"]
    assert policy.startswith("default-src 'none'") and "unsafe" not in policy
    assert headers["Cache-Control"] == "no-store"


def test_signing_out_ends_the_session_and_not_just_the_cookie(web):
    other = Client(web.url)
    other.get(web.entrance)
    cookies = dict(other.cookies)
    other.post("sign-out", 403)
    other.cookies = cookies
    other.get("history", 403)


def test_a_session_expires(mailbox):
    mailbox.config.write_text("web_idle_seconds = 3\n")
    with serving(mailbox.command("web")) as web:
        time.sleep(3.2)
        web.get("history", 403)


@pytest.mark.parametrize("link", [
    "../whyfolder.conf", "..%2fwhyfolder.conf", "top.html", "../templates/top.html",
    "message?id={file}", "message?id=", "thumbnail?id={file}"])
def test_no_request_names_a_file(account, web, link):
    web.get(link.format(file=next(account.maildir.glob(".Garden/cur/*"))), 404)


@pytest.mark.parametrize("text", ["q=%", "q=%zz", "q=%00", "q=%ff", "q=1&" * 300])
def test_a_malformed_query_or_form_is_refused(web, text):
    assert web.request("GET", "?" + text).status in (400, 414, 431)
    assert web.request("POST", "", text).status == 400


@pytest.mark.parametrize("start, header, status", [
    ("POST {}", "Content-Length: 1000000000", 413),
    ("POST {}", "Transfer-Encoding: chunked", 411),
    ("POST {}", "Content-Length: many", 400),
    ("PUT {}", "Content-Length: 0", 405),
    ("GET {}?q=" + "a" * 9000, "Accept: */*", 414),
    ("GET {}", "Accept: " + "a" * 40000, 431),
], ids=lambda value: str(value)[:16])
def test_a_request_past_a_limit_is_refused_before_its_body(web, start, header, status):
    with web.socket() as connection:
        connection.sendall(f"{start.format(web.address.path)} HTTP/1.1\r\n"
                           f"Host: {web.address.netloc}\r\n{header}\r\n\r\n".encode())
        assert int(connection.recv(12).split()[1]) == status


def test_a_trickling_request_is_cut_off_and_holds_up_no_other(web):
    with web.socket() as slow:
        slow.sendall(b"GET / HTTP/1.1\r\nAccept: ")
        web.get("history")
        for _ in range(30):
            if select.select([slow], [], [], 1)[0]:
                return
            slow.sendall(b"a")
    pytest.fail("it was still being read after 30 seconds")


def server_command(mailbox):
    return [WHYFOLDER, "--config", mailbox.config, "--store", mailbox.store, "web", "--server",
            "--port", "0"]


@pytest.mark.parametrize("settings, problem", [
    ("", "needs the settings web_url and imap_url"),
    ("web_url = https://example.org/", "needs the settings web_url and imap_url"),
    ("web_url = http://example.org/\nimap_url = imap://127.0.0.1", "with https"),
    ("imap_url = file:///etc/passwd", "imap_url should be"),
])
def test_a_server_does_not_start_without_a_safe_way_to_sign_in(mailbox, settings, problem):
    mailbox.config.write_text(settings)
    result = subprocess.run(server_command(mailbox), capture_output=True, text=True, timeout=60)
    assert result.returncode == 78 and problem in result.stderr


def test_a_mail_server_that_asks_for_no_password_lets_nobody_in(mailbox):
    def agree_to_anything():
        with imap.accept()[0] as connection, connection.makefile("rwb", 0) as stream:
            stream.write(b"* PREAUTH ready\r\n")
            for line in stream:
                stream.write(line.split()[0] + b" OK done\r\n")

    with socket.create_server(("127.0.0.1", 0)) as imap:
        threading.Thread(target=agree_to_anything, daemon=True).start()
        mailbox.config.write_text("web_url = https://mail.example.org\n"
                                  f"imap_url = imap://127.0.0.1:{imap.getsockname()[1]}\n")
        with subprocess.Popen(server_command(mailbox), stdout=subprocess.PIPE, text=True) as server:
            try:
                client = Client(f"http://{server.stdout.readline().split()[2]}/")
                client.headers["Host"] = "mail.example.org"
                assert "; Secure" in client.sign_in("bo", "any", 503).headers["Set-Cookie"]
            finally:
                server.terminate()
