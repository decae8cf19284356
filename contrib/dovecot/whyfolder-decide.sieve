# Runs before the user's own script, and sees to it that the X-Whyfolder headers are this user's.
# The milter cannot decide for a message with several recipients, nor while it is down; and an alias
# can bring a message that it decided for somebody else. Then we ask whyfolder here.
require ["comparator-i;ascii-numeric", "editheader", "encoded-character", "environment",
         "relational", "variables", "vnd.dovecot.environment", "vnd.dovecot.execute"];

# The set-ups in contrib/postfix and contrib/sendmail let no sender's headers through.
# If mail reaches Dovecot in any other way, say "no": every message is then decided here.
set "trust_headers" "yes";

if environment :matches "vnd.dovecot.username" "*" {
    set "user" "${1}";
}

if allof (string :is "${trust_headers}" "yes",
          header :count "eq" :comparator "i;ascii-numeric" "X-Whyfolder-Status" "1",
          header :contains "X-Whyfolder-Status" "; mailbox=${user};") {
    stop;
}

deleteheader "X-Whyfolder-Concept";
deleteheader "X-Whyfolder-Folder";
deleteheader "X-Whyfolder-Reason";
deleteheader "X-Whyfolder-Status";

# A line a header: its name, a tab, and its value, which holds no tab or line end.
if not execute :pipe :output "lines" "whyfolder-stamp" ["${user}"] {
    stop;
}
if string :matches "${lines}" "*X-Whyfolder-Folder${hex:09}*${hex:0a}*" {
    addheader :last "X-Whyfolder-Folder" "${2}";
}
if string :matches "${lines}" "*X-Whyfolder-Reason${hex:09}*${hex:0a}*" {
    addheader :last "X-Whyfolder-Reason" "${2}";
}
# Sieve has no loops, so only the first three concepts get a header.
if string :matches "${lines}" "*X-Whyfolder-Concept${hex:09}*${hex:0a}*" {
    addheader :last "X-Whyfolder-Concept" "${2}";
    set "lines" "${3}";
}
if string :matches "${lines}" "*X-Whyfolder-Concept${hex:09}*${hex:0a}*" {
    addheader :last "X-Whyfolder-Concept" "${2}";
    set "lines" "${3}";
}
if string :matches "${lines}" "*X-Whyfolder-Concept${hex:09}*${hex:0a}*" {
    addheader :last "X-Whyfolder-Concept" "${2}";
    set "lines" "${3}";
}
if string :matches "${lines}" "*X-Whyfolder-Status${hex:09}*${hex:0a}*" {
    addheader :last "X-Whyfolder-Status" "${2}";
}
