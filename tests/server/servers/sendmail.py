"""A private Sendmail with contrib/sendmail's lines, which delivers to Dovecot by LMTP."""

from collections.abc import Mapping

from servers.dovecot import Dovecot
from servers.machine import Machine
from servers.postfix import OUTSIDE_PORT
from servers.smtp import MailServer
from support import SOURCE

SOCKET = "/run/whyfolder/milter.sock"
PROGRAM = "/usr/libexec/sendmail/sendmail"

CONFIG = """
define(`_CF_DIR_', `/usr/share/sendmail/cf/')dnl
include(`/usr/share/sendmail/cf/m4/cf.m4')dnl
OSTYPE(`linux')dnl
DAEMON_OPTIONS(`Family=inet, Addr=127.0.0.1, Port=25')dnl
FEATURE(`no_default_msa')dnl
FEATURE(`nocanonify')dnl
FEATURE(`accept_unresolvable_domains')dnl
FEATURE(`local_lmtp', `[IPC]', `TCP localhost {lmtp_port}')dnl
MODIFY_MAILER_FLAGS(`LOCAL', `-w')dnl
LOCAL_DOMAIN(`example.org')dnl
define(`SMART_HOST', `[127.0.0.1]')dnl
define(`RELAY_MAILER_ARGS', `TCP $h {outside_port}')dnl
define(`ALIAS_FILE', `/etc/mail/aliases')dnl
define(`confSERVICE_SWITCH_FILE', `/etc/mail/service.switch')dnl
define(`confPRIVACY_FLAGS', `noexpn,novrfy')dnl
define(`confTO_IDENT', `0')dnl
define(`confQUEUE_LA', `1000')dnl
define(`confREFUSE_LA', `1000')dnl
define(`confPID_FILE', `/run/sendmail.pid')dnl
include(`{shipped}')dnl
MAILER(`local')dnl
MAILER(`smtp')dnl
"""


class Sendmail(MailServer):
    """Its users are Dovecot's, by their bare names, at example.org."""

    def __init__(self, machine: Machine, dovecot: Dovecot, aliases: Mapping[str, str] = {}) -> None:
        self.machine = machine
        self.queues = [machine.directory(machine.root / "var/spool/mqueue")]
        self.queues[0].chmod(0o700)
        source = CONFIG.format(lmtp_port=dovecot.lmtp_port, outside_port=OUTSIDE_PORT,
                               shipped=SOURCE / "contrib/sendmail/whyfolder.m4")
        machine.write("etc/mail/sendmail.cf", machine.run("m4", stdin=source.encode()).decode())
        machine.write("etc/mail/service.switch", "hosts files\naliases files\npasswd files\n")
        machine.write("etc/mail/aliases",
                      "".join(f"{name}: {targets}\n" for name, targets in aliases.items()))
        machine.run(PROGRAM, "-bi")
        self.daemon = machine.start("sendmail", PROGRAM, "-bD", ready=lambda: machine.listens(25))
