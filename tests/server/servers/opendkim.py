"""A private OpenDKIM that signs example.org's mail from the submission port, and verifies."""

import base64
import subprocess

from servers.machine import HOST, Machine

PORT = 8891

CONFIG = f"""
Background no
Socket inet:{PORT}@127.0.0.1
Mode sv
Domain example.org
Selector test
KeyFile {{directory}}/key
TestPublicKeys {{directory}}/records
RequireSafeKeys no
Canonicalization simple/simple
AuthservID {HOST}
AlwaysAddARHeader yes
Nameservers 127.0.0.1
MTA submission
"""


class OpenDkim:
    """Like any OpenDKIM it also signs for 127.0.0.1, so it must see the real client."""

    milter = f"inet:127.0.0.1:{PORT}"

    def __init__(self, machine: Machine) -> None:
        directory = machine.directory(machine.root / "opendkim")
        subprocess.run(["openssl", "genrsa", "-out", directory / "key", "1024"], check=True)
        public = subprocess.run(["openssl", "pkey", "-in", directory / "key", "-pubout",
                                 "-outform", "DER"], check=True, capture_output=True).stdout
        machine.write(directory / "records", "test._domainkey.example.org v=DKIM1; k=rsa; "
                                             f"p={base64.b64encode(public).decode()}\n")
        config = machine.write(directory / "config", CONFIG.format(directory=directory))
        machine.start("opendkim", "opendkim", "-f", "-x", config,
                      ready=lambda: machine.listens(PORT))
