dnl whyfolder for Sendmail 8.14 or later.
dnl
dnl  1. Copy this file to /etc/mail, and include it in sendmail.mc after your other mail filters and
dnl     privacy flags, before the MAILER lines:  include(`/etc/mail/whyfolder.m4')
dnl  2. Set up Dovecot as contrib/dovecot says. Sendmail shows a milter one copy for all recipients,
dnl     before aliases, so mail for several people is decided there, at delivery.
dnl  3. If mailboxes go by bare user names, list your domains as local_domains in whyfolder.conf.
dnl  4. Start whyfolder-milter, rebuild sendmail.cf, and restart Sendmail.
dnl
dnl F=T defers mail while the milter is down or slow: senders try again and nothing is lost. Keep it.
dnl Sendmail has no other way to drop forged headers, so without it a sender could choose a folder.
dnl
dnl Nor can Sendmail take our headers off mail that leaves again, by an enrolled user's .forward or in
dnl a bounce. If that matters, give the milter an empty directory as its --store: it then only removes
dnl forged headers, and all mail is decided at delivery. noreceipts keeps a sender from simply asking
dnl for the headers in a delivery report.
INPUT_MAIL_FILTER(`whyfolder', `S=unix:/run/whyfolder/milter.sock, F=T, T=C:5s;S:20s;R:10s;E:1m')dnl
define(`confPRIVACY_FLAGS', ifdef(`confPRIVACY_FLAGS', `defn(`confPRIVACY_FLAGS')`,'')`noreceipts')dnl
