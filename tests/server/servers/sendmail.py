"""A private Sendmail with contrib/sendmail's lines, which delivers to Dovecot by LMTP."""

import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from servers.dovecot import Dovecot
from servers.machine import IDS, Machine, unpacked, wait_for
from servers.postfix import OUTSIDE_PORT
from servers.smtp import MailServer
from support import SOURCE

SOCKET = "/run/whyfolder/milter.sock"
PROGRAM = "/usr/libexec/sendmail/sendmail"
SHIPPED = SOURCE / "contrib/sendmail/whyfolder.m4"

# For Dovecot, since the machine's /usr/sbin/sendmail is Postfix's.
SUBMIT = "/usr/local/bin/sendmail"

OPENING = """
define(`_CF_DIR_', `/usr/share/sendmail/cf/')dnl
include(`/usr/share/sendmail/cf/m4/cf.m4')dnl
OSTYPE(`linux')dnl
define(`confSERVICE_SWITCH_FILE', `/etc/mail/service.switch')dnl
define(`confQUEUE_LA', `1000')dnl
"""

SUBMIT_CONFIG = OPENING + """
define(`MSP_QUEUE_DIR', `/var/spool/mqueue-client')dnl
FEATURE(`nocanonify')dnl
FEATURE(`msp', `[127.0.0.1]')dnl
"""

CONFIG = OPENING + """
DAEMON_OPTIONS(`Family=inet, Addr=127.0.0.1, Port=25')dnl
FEATURE(`no_default_msa')dnl
FEATURE(`nocanonify')dnl
FEATURE(`accept_unresolvable_domains')dnl
FEATURE(`local_lmtp', `[IPC]', `TCP localhost {lmtp_port}')dnl
{users}
LOCAL_DOMAIN(`example.org')dnl
define(`SMART_HOST', `[outside.example.com]')dnl
define(`RELAY_MAILER_ARGS', `TCP localhost {outside_port}')dnl
MODIFY_MAILER_FLAGS(`RELAY', `+k')dnl
define(`ALIAS_FILE', `/etc/mail/aliases')dnl
define(`confPRIVACY_FLAGS', `noexpn,novrfy')dnl
define(`confTO_IDENT', `0')dnl
define(`confDONT_BLAME_SENDMAIL', `ForwardFileInUnsafeDirPath')dnl
define(`confREFUSE_LA', `1000')dnl
define(`confPID_FILE', `/run/sendmail.pid')dnl
include(`{shipped}')dnl
MAILER(`local')dnl
MAILER(`smtp')dnl
"""


class Sendmail(MailServer):
    """Its users are Dovecot's, by their bare names, at example.org. With `system_users` they need
    accounts, and their .forward files count."""

    def __init__(self, machine: Machine, dovecot: Dovecot, aliases: Mapping[str, str] = {},
                 system_users: bool = False, shipped: Path = SHIPPED) -> None:
        self.machine = machine
        self.queues = [machine.directory(machine.root / "var/spool/mqueue"),
                       machine.directory(machine.root / "var/spool/mqueue-client", "smmsp")]
        self.queues[0].chmod(0o700)
        self.queues[1].chmod(0o770)
        users = "" if system_users else "MODIFY_MAILER_FLAGS(`LOCAL', `-w')dnl"
        self._compile("sendmail.cf", CONFIG.format(
            lmtp_port=dovecot.lmtp_port, outside_port=OUTSIDE_PORT, shipped=shipped, users=users))
        self._compile("submit.cf", SUBMIT_CONFIG)
        submit = shutil.copy(unpacked() / f"sendmail-bin{PROGRAM}", f"{machine.root}{SUBMIT}")
        os.chown(submit, 0, IDS["smmsp"])
        os.chmod(submit, 0o2755)
        machine.write("etc/mail/service.switch", "hosts files\naliases files\npasswd files\n")
        machine.write("etc/mail/aliases",
                      "".join(f"{name}: {targets}\n" for name, targets in aliases.items()))
        machine.run(PROGRAM, "-bi")
        self.daemon = machine.start("sendmail", PROGRAM, "-bD", ready=lambda: machine.listens(25))

    def _compile(self, name: str, source: str) -> None:
        self.machine.write(f"etc/mail/{name}",
                           self.machine.run("m4", stdin=source.encode()).decode())

    def stop(self) -> None:
        self.daemon.stop()
        wait_for(lambda: not self.machine.listens(25), "Sendmail to stop")

    def run_queue(self) -> None:
        self.machine.run(PROGRAM, "-q")
        self.settle()
