"""Sets a site up with the packages and the guide of version 0.1, and upgrades it while mail flows.

It changes the machine's mail servers, so only tests/install/run starts it, on a throw-away one.
"""

import json
import re
import smtplib
import subprocess
import threading
import time
from pathlib import Path

from follow import ONE_MAIL_USER, Site, check_moving, run, sample, shell, wait_for

USERS = ["ana@example.org", "bo@example.org", "cy@example.org"]
PAUSE_SECONDS = 0.3


class Flow(threading.Thread):
    """Sends each user in turn mail that a rule files, and that forges another verdict."""

    def __init__(self) -> None:
        super().__init__(daemon=True)
        self.sent = 0
        self.ending = threading.Event()
        self.ended_well = False

    def run(self) -> None:
        while not self.ending.wait(PAUSE_SECONDS):
            user = USERS[self.sent % len(USERS)]
            with smtplib.SMTP("127.0.0.1", local_hostname="localhost") as smtp:
                smtp.sendmail("root@mx.example.org", [user],
                              f"X-Whyfolder-Status: file; mailbox={user}; confidence=1\n"
                              "X-Whyfolder-Folder: Hiring\nFrom: flow@example.net\n"
                              f"Subject: flow {self.sent}\n\nOne more.\n")
            self.sent += 1
        self.ended_well = True

    def send_more(self, count: int) -> None:
        goal = self.sent + count
        wait_for(lambda: self.sent >= goal, "mail to be taken")

    def finish(self) -> list[str]:
        """The folder of each message, in the order that they were sent."""
        self.ending.set()
        self.join()
        assert self.ended_well
        wait_for(lambda: not output("postqueue", "-j"), "the queue to empty")
        copies = sorted(
            (int(row["hdr.subject"].split()[1]), row["mailbox"]) for user in USERS
            for row in json.loads(output("doveadm", "-f", "json", "fetch", "-u", user,
                                         "mailbox hdr.subject", "from", "flow@example.net")))
        assert [number for number, _ in copies] == list(range(self.sent)), "lost or doubled mail"
        return [folder for _, folder in copies]


def output(*command: str) -> str:
    return subprocess.check_output(command, text=True)


def taught(user: str) -> dict[str, set[str]]:
    """What the user's store holds, in terms that the two versions share."""
    def records(*command: str) -> list[dict[str, object]]:
        lines = output("whyfolder", "--user", user, *command).splitlines()
        return [json.loads(line) for line in lines]

    def columns(rows: list[dict[str, object]], *names: str) -> set[str]:
        return {repr([row[name] for name in names]) for row in rows}

    messages = [row for row in records("dump") if "digest" in row]
    return {"messages": columns(messages, "id", "lies_in"),
            "rules": columns(records("rule", "list", "--json"), "folder", "terms"),
            "keywords": columns(records("keyword", "list", "--json"), "folder", "term"),
            "options": columns(records("set", "--json"), "name", "value")}


def set_up_old_site() -> Site:
    site = Site("upgrade", Path("/released/whyfolder-deploy.7"))
    site.prepare()
    for title in ["Install", *ONE_MAIL_USER]:
        site.step(title)
    for user in USERS:
        site.user = user
        if user != "bo@example.org":
            site.fill()
        shell(f"whyfolder users add {user}\n" + "".join(
            f"whyfolder --user {user} {command} >/dev/null\n" for command in (
                "rule add Travel from:flow@example.net", "keyword add Receipts invoice",
                "set threads off", "filing on")))
    site.user = "bo@example.org"
    return site


def follow_the_news() -> None:
    """Runs the commands that NEWS.md gives for upgrading a site with Postfix."""
    (steps,) = re.findall(r"(?ms)^### Upgrading\n(.*?)^## ", Path("/NEWS.md").read_text())
    for step in re.split(r"(?m)^- ", steps):
        if step.startswith("**Postfix"):
            shell(re.findall(r"`(/usr/share/\S+)`", step)[0])
        elif step.startswith("**Dovecot"):
            shell("\n".join(re.findall(r"(?m)^      (\S.*)", step)))


def main(_: str) -> None:
    site = set_up_old_site()
    assert site.deliver(sample("1-launch"))[0] == site.apollo
    before = {user: taught(user) for user in USERS}
    assert all(all(parts.values()) for parts in before.values())

    flow = Flow()
    flow.start()
    flow.send_more(6)
    started = time.monotonic()
    shell("apt install -o Dpkg::Options::=--force-confold "
          "./whyfolder_*.deb ./whyfolder-milter_*.deb")
    print(f"The upgrade took {time.monotonic() - started:.0f} s.")
    flow.send_more(12)
    folders = flow.finish()
    print(f"Of {len(folders)} messages, {folders.count('INBOX')} stayed in the inbox.")
    assert set(folders) <= {"Travel", "INBOX"} and set(folders[:3] + folders[-9:]) == {"Travel"}

    # Nobody has lifted a hand yet.
    assert site.deliver(sample("1-launch"))[0] == site.apollo
    wait_for(lambda: output("systemctl", "show", "-P", "ActiveState", "whyfolder-import.service")
             != "activating\n", "the import")
    assert output("systemctl", "show", "-P", "Result", "whyfolder-import.service") == "success\n"
    for user in USERS:
        after = taught(user)
        for kind, kept in before[user].items():
            assert kept <= after[kind], (user, kind, kept - after[kind])
    advice = shell("whyfolder doctor || true")
    assert "postfix/setup" in advice and "dovecot/setup" in advice

    follow_the_news()
    shell("whyfolder doctor")
    assert site.deliver(sample("1-launch"))[0] == site.apollo
    check_moving(site)

    # From now on, an upgrade also renews Dovecot's copies of our scripts.
    shell("echo '# older' >>/etc/dovecot/whyfolder/whyfolder-stamp\n"
          "apt install --reinstall ./whyfolder-milter_*.deb\nwhyfolder doctor")


if __name__ == "__main__":
    run(main)
