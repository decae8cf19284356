"""whyfolder web, and a client that follows its links and posts its forms without a browser."""

import http.client
import re
import socket
import subprocess
import time
from contextlib import contextmanager
from html.parser import HTMLParser
from http.cookies import SimpleCookie
from urllib.parse import urlencode, urlsplit

TIMEOUT = 60


class Page(HTMLParser):
    """A reply. `elements` has the tag and attributes of each, and `text` what a reader sees."""

    def __init__(self, reply):
        super().__init__()
        self.status, self.headers, self.body = reply.status, reply.headers, reply.read()
        self.elements = []
        self._pieces = []
        if self.headers.get_content_maintype() == "text":
            self.feed(self.body.decode())
        self.text = " ".join("".join(self._pieces).split())

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, data):
        self._pieces.append(data)

    def all(self, tag, **wanted):
        return [found for name, found in self.elements
                if name == tag and wanted.items() <= found.items()]

    def hidden(self):
        return [(field["name"], field["value"]) for field in self.all("input", type="hidden")]

    def links(self, start):
        return [link["href"] for link in self.all("a") if link["href"].startswith(start)]


class Client:
    """One person's browser. Links are relative to the site at `url`."""

    def __init__(self, url):
        self.url = url
        self.address = urlsplit(url)
        self.cookies = {}
        self.headers = {}
        self.token = ""

    def socket(self):
        return socket.create_connection((self.address.hostname, self.address.port), TIMEOUT)

    def request(self, method, link, body=None, **headers):
        cookies = "; ".join(f"{name}={value}" for name, value in self.cookies.items())
        connection = http.client.HTTPConnection(self.address.netloc, timeout=TIMEOUT)
        try:
            connection.request(method, link if link.startswith("/") else self.address.path + link,
                               body, {"Cookie": cookies, **self.headers, **headers})
            page = Page(connection.getresponse())
        finally:
            connection.close()
        page.link = link
        for name, cookie in SimpleCookie(page.headers.get("Set-Cookie", "")).items():
            self.cookies[name] = cookie.value
        self.token = dict(page.hidden()).get("token", self.token)
        return page

    def _follow(self, page, status):
        while page.status == 303:
            page = self.request("GET", page.headers["Location"])
        assert page.status == status, page.text
        return page

    def get(self, link="", status=200, **query):
        link += "?" + urlencode(query) if query else ""
        return self._follow(self.request("GET", link), status)

    def post(self, link, status=200, **fields):
        body = urlencode({"token": self.token, **fields}, doseq=True)
        return self._follow(self.request("POST", link, body), status)

    def confirm(self, link, preview, status=200):
        """Presses the button of a preview, which a form on the page at `link` led to."""
        assert link.partition("?")[0] in preview.link
        fields = preview.hidden()
        own = fields[[name for name, _ in fields].index("after") - 2:]  # with its token and nonce
        return self._follow(self.request("POST", preview.link, urlencode(own)), status)

    def change(self, link, **fields):
        """Makes a change, through its preview if it has one, and returns the page that says so."""
        page = self.post(link, **fields)
        return self.confirm(link, page) if "preview=" in page.link else page

    def sign_in(self, user, password, status=200):
        self.get("sign-in")
        return self.post("sign-in", status, user=user, password=password)

    def settle(self):
        """Waits until the mail has been read."""
        deadline = time.monotonic() + TIMEOUT
        while self.request("GET", "progress").status == 200:
            assert time.monotonic() < deadline
            time.sleep(0.05)

    def find(self, words):
        """The link to the newest message that has these words."""
        return self.get("recent", q=words, part="live").links("message?")[0]


@contextmanager
def serving(command):
    """Runs a command that prints one person's link, and gives a Client that has followed it."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            found = next(filter(None, (re.search(r"(http:\S+/)(sign-in\S+)", line)
                                       for line in process.stdout)))
            client = Client(found[1])
            client.pid = process.pid
            client.entrance = found[2]
            client.get(client.entrance)
            client.settle()
            yield client
        finally:
            process.terminate()
    assert process.returncode == 0
