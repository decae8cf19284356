"""The usual Sieve scripts and settings of a site that files spam and trains its filter."""

DIRECTORY = "/etc/dovecot/sieve"

SCRIPTS = {
    "junk": 'require "fileinto"; if header :contains "X-Rspamd-Action" "add" { fileinto "Junk"; }',
    "spam": 'require ["copy", "imapsieve", "vnd.dovecot.pipe"]; pipe :copy "learn" "spam";',
    "ham": 'require ["copy", "imapsieve", "vnd.dovecot.pipe"]; pipe :copy "learn" "ham";',
}


def settings(junk: str = "before") -> tuple[str, str]:
    """For Dovecot 2.3, and for 2.4. `junk` says whether spam is filed before the user's script."""
    return (f"""
protocol lmtp {{
  mail_plugins = $mail_plugins sieve
}}
protocol imap {{
  mail_plugins = $mail_plugins imap_sieve
}}
plugin {{
  sieve_{junk} = {DIRECTORY}/junk.sieve
  sieve_plugins = sieve_imapsieve sieve_extprograms
  sieve_extensions = +editheader
  sieve_global_extensions = +vnd.dovecot.pipe +vnd.dovecot.environment
  sieve_pipe_bin_dir = {DIRECTORY}
  imapsieve_mailbox1_name = Junk
  imapsieve_mailbox1_causes = COPY
  imapsieve_mailbox1_before = file:{DIRECTORY}/spam.sieve
  imapsieve_mailbox2_name = *
  imapsieve_mailbox2_from = Junk
  imapsieve_mailbox2_causes = COPY
  imapsieve_mailbox2_before = file:{DIRECTORY}/ham.sieve
  imapsieve_mailbox3_name = *
  imapsieve_mailbox3_causes = FLAG
}}
""", f"""
protocol lmtp {{
  mail_plugins {{
    sieve = yes
  }}
}}
protocol imap {{
  mail_plugins {{
    imap_sieve = yes
  }}
}}
sieve_plugins = sieve_imapsieve sieve_extprograms
sieve_extensions {{
  editheader = yes
}}
sieve_global_extensions = vnd.dovecot.pipe vnd.dovecot.environment
sieve_pipe_bin_dir = {DIRECTORY}
sieve_script junk {{
  type = {junk}
  path = {DIRECTORY}/junk.sieve
}}
mailbox Junk {{
  sieve_script spam {{
    type = before
    cause = copy
    path = {DIRECTORY}/spam.sieve
  }}
}}
imapsieve_from Junk {{
  sieve_script ham {{
    type = before
    cause = copy
    path = {DIRECTORY}/ham.sieve
  }}
}}
""")


def trainer(log: object) -> str:
    """The program that the scripts run. It adds a line to `log`: ham or spam, and the id."""
    return f'#!/bin/sh\necho "$1" $(sed -n "s,^Message-I.:,,p" | tr -d "\\r") >>{log}\n'
