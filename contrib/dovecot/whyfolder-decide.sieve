# Runs before the user's own script, and sees to it that the X-Whyfolder headers are this user's.
# The milter cannot decide for a message with several recipients, nor while it is down; and an alias
# can bring a message that it decided for somebody else. Then we ask whyfolder here.
require ["comparator-i;ascii-numeric", "editheader", "encoded-character", "environment",
         "relational", "variables", "vnd.dovecot.environment", "vnd.dovecot.execute"];

# The set-ups in contrib/postfix and contrib/sendmail let no sender's headers through. Where mail
# reaches Dovecot in any other way, `setup --no-milter` makes this "no".
set "trust_headers" "yes";

if environment :matches "vnd.dovecot.username" "*" {
    set "user" "${1}";
}

if allof (string :is "${trust_headers}" "yes",
          not exists "X-Whyfolder-Sealed",
          header :count "eq" :comparator "i;ascii-numeric" "X-Whyfolder-Status" "1",
          header :contains "X-Whyfolder-Status" "; mailbox=${user};") {
    stop;
}

# Before Pigeonhole 0.5.21, deleteheader aborts the delivery if a line among the headers is no
# header. So we delete only where there is something to delete, and the headers are sound. Where they
# are not, one more status keeps whyfolder-file.sieve from obeying the others.
if header :matches ["X-Whyfolder-Concept", "X-Whyfolder-Folder", "X-Whyfolder-Reason",
                    "X-Whyfolder-Sealed", "X-Whyfolder-Status"] "*" {
    set "unchecked" "inbox; mailbox=${user}; confidence=0.00";
    if not execute :pipe "whyfolder-stamp" "check-headers" {
        addheader "X-Whyfolder-Status" "${unchecked}";
        stop;
    }
    deleteheader "X-Whyfolder-Concept";
    deleteheader "X-Whyfolder-Folder";
    deleteheader "X-Whyfolder-Reason";
    deleteheader "X-Whyfolder-Status";
    # If no header at all is left, Pigeonhole shows later scripts the deleted ones again.
    if exists "X-Whyfolder-Status" {
        addheader "X-Whyfolder-Status" "${unchecked}";
        stop;
    }
}

# The program prints one line for each header: its name, a tab, and its value. The value never
# contains a tab or a line end.
if not execute :pipe :output "lines" "whyfolder-stamp" {
    set "lines" "";
}
if exists "X-Whyfolder-Sealed" {
    deleteheader "X-Whyfolder-Sealed";
}

# addheader puts each header on top, so we add them in reverse order. We cannot use `addheader :last`,
# because it aborts the delivery of a message that came with no headers.
if string :matches "${lines}" "*X-Whyfolder-Status${hex:09}*${hex:0a}*" {
    addheader "X-Whyfolder-Status" "${2}";
}
# Sieve has no loops, so only the first three concepts get a header.
if string :matches "${lines}" "*X-Whyfolder-Concept${hex:09}*${hex:0a}*" {
    set "first" "${2}";
    if string :matches "${3}" "*X-Whyfolder-Concept${hex:09}*${hex:0a}*" {
        set "second" "${2}";
        if string :matches "${3}" "*X-Whyfolder-Concept${hex:09}*${hex:0a}*" {
            addheader "X-Whyfolder-Concept" "${2}";
        }
        addheader "X-Whyfolder-Concept" "${second}";
    }
    addheader "X-Whyfolder-Concept" "${first}";
}
if string :matches "${lines}" "*X-Whyfolder-Reason${hex:09}*${hex:0a}*" {
    addheader "X-Whyfolder-Reason" "${2}";
}
if string :matches "${lines}" "*X-Whyfolder-Folder${hex:09}*${hex:0a}*" {
    addheader "X-Whyfolder-Folder" "${2}";
}
