"""The page moves mail that its own account cannot touch, with no more rights than its unit has."""

import re
from pathlib import Path

from servers import Machine, Web
from servers.dovecot import password_of
from servers.web import PORT
from support import SOURCE
from support.mail import message
from support.web import Client

BO = "bo@example.org"


def as_the_unit_runs_it():
    unit = (SOURCE / "contrib/systemd/whyfolder-web.service").read_text()
    capabilities = re.findall(r"CAP_(\w+)", unit)
    return ["setpriv", "--no-new-privs",
            "--bounding-set=-all" + "".join(f",+{name.lower()}" for name in capabilities)]


def test_mail_of_another_account_is_found_moved_and_moved_back():
    with Machine() as machine:
        web = Web(machine, [BO])
        web.daemon.stop()
        config = Path(web.store.config)
        config.write_text(config.read_text().replace("vmail", "nobody").replace(
            str(web.store.path), str(web.store.home / "nobodys")))
        web.dovecot.home(BO).chmod(0o700)
        web.daemon = machine.start("web-unit", *as_the_unit_runs_it(), *web.command, "web",
                                   "--server", ready=lambda: machine.listens(PORT))
        web.dovecot.lmtp(BO, message("Sails", "Rope."))

        client = Client(web.url)
        client.sign_in(BO, password_of(BO))
        client.post("", do="enrol")
        client.settle()
        done = client.post(client.find("Sails"), do="learn", folder="Boats", create=1)
        assert "Moved to Boats" in done.text
        web.dovecot.folders[BO].add("Boats")
        assert [copy.folder for copy in web.dovecot.copies(BO)] == ["Boats"]

        client.post("history", do="undo", number=dict(done.hidden())["number"])
        web.dovecot.folders[BO].remove("Boats")
        assert [copy.folder for copy in web.dovecot.copies(BO)] == ["INBOX"]
