# Runs for each message that a user moves, copies or uploads by IMAP. A move counts as a copy.
require ["copy", "environment", "imapsieve", "variables", "vnd.dovecot.imapsieve",
         "vnd.dovecot.pipe"];

if environment :matches "imap.cause" "*" {
    set "cause" "${1}";
}
if environment :matches "vnd.dovecot.mailbox-from" "*" {
    set "from" "${1}";
}
if environment :matches "imap.mailbox" "*" {
    set "to" "${1}";
}

# Without :copy, Dovecot would mark the message as deleted. Without :try, a failure of ours could
# undo what the site's own scripts did for this move, such as training its spam filter.
pipe :copy :try "whyfolder-spool" ["${cause}", "${from}", "${to}"];
