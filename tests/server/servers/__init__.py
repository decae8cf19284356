"""Private mail servers for tests, set up with the very files that contrib/ ships.

    with Machine() as machine:
        store = Store(machine)
        dovecot = Dovecot(machine, store, ["bo@example.org"])
        milter = Milter(machine, store)
        postfix = Postfix(machine, {"bo@example.org": dovecot})
        postfix.send(message, ["bo@example.org"])
        dovecot.copies("bo@example.org", message)
"""

from servers.dovecot import Dovecot
from servers.machine import Machine, wait_for
from servers.opendkim import OpenDkim
from servers.postfix import Outside, Postfix
from servers.sendmail import Sendmail
from servers.web import Web
from servers.whyfolder import Milter, Store
from support.lists import FORGED, about, lessons
from support.milter import BareMilter

__all__ = ["FORGED", "BareMilter", "Dovecot", "Machine", "Milter", "OpenDkim", "Outside",
           "Postfix", "Sendmail", "Store", "Web", "about", "lessons", "wait_for"]
