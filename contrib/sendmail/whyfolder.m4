dnl whyfolder for Sendmail 8.14 or later. whyfolder-deploy(7) has the steps: copy this file to
dnl /etc/mail, and include it in sendmail.mc after your other mail filters, before the MAILER lines.
dnl
dnl Sendmail cannot remove a header from mail that leaves again, in a .forward or a bounce. So the
dnl milter is asked, by the macro below, to put its verdict into one encrypted header. At delivery,
dnl Dovecot or `whyfolder filter` turns that into the usual headers.
dnl
dnl With no F= flag, mail passes while the milter is down or slow, and a sender's forged headers pass
dnl with it. The H line makes them harmless: every delivery on this machine gets that header, and
dnl Dovecot then trusts no other. The milter's value takes the place of "none". Its flags keep the
dnl header to mailers that deliver (l, z or P), so that it does not go out by SMTP.
INPUT_MAIL_FILTER(`whyfolder', `S=unix:/run/whyfolder/milter.sock, T=C:2s;S:10s;R:10s;E:1m')dnl
define(`confMILTER_MACROS_EOM', defn(`confMILTER_MACROS_EOM')``, {whyfolder_seal}'')dnl
PUSHDIVERT(6)dnl
D{whyfolder_seal}yes
H?lzP?X-Whyfolder-Sealed: none
POPDIVERT`'dnl
