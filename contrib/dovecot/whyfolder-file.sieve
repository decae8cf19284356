# Runs last, and only for mail that no other script has filed. To keep some mail in the inbox, a
# user's script says `fileinto "INBOX"`: Dovecot passes a plain `keep` on to this script.
require ["environment", "fileinto", "mailbox", "variables", "vnd.dovecot.environment"];

# Spam that the site only marks stays where the user expects it, and so does mail that an address's
# tag has already sent to a folder.
if anyof (header :is ["X-Spam-Flag", "X-Spam"] "yes",
          header :matches "X-Spam-Status" "yes*",
          not environment :is "vnd.dovecot.default-mailbox" "INBOX") {
    stop;
}

if allof (header :matches "X-Whyfolder-Status" "file;*",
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
