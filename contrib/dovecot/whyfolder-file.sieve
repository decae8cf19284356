# Runs last, and only for mail that no other script has filed. Dovecot does not tell us whether a
# script said `keep` or did nothing, so `whyfolder filing on` looks for that in the user's script.
require ["comparator-i;ascii-numeric", "environment", "fileinto", "imap4flags", "mailbox",
         "relational", "variables", "vnd.dovecot.environment"];

# Spam that the site only marks stays where the user expects it. So does mail that an earlier script
# has flagged, and mail that an address's tag has already sent to a folder.
if anyof (header :is ["X-Spam-Flag", "X-Spam"] "yes",
          header :matches "X-Spam-Status" "yes*",
          hasflag :count "gt" :comparator "i;ascii-numeric" "0",
          not environment :is "vnd.dovecot.default-mailbox" "INBOX") {
    stop;
}

if allof (header :count "eq" :comparator "i;ascii-numeric" "X-Whyfolder-Status" "1",
          header :matches "X-Whyfolder-Status" "file;*",
          header :matches "X-Whyfolder-Folder" "*") {
    if mailboxexists "${1}" {
        fileinto "${1}";
    } elsif mailboxexists "INBOX.${1}" {
        # Some sites keep all folders below the inbox. Our names leave that prefix out.
        fileinto "INBOX.${1}";
    } elsif mailboxexists "INBOX/${1}" {
        fileinto "INBOX/${1}";
    }
}
