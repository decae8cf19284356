learner_libwhyfolder_a_SOURCES += learner/doveadm.h
learner_libwhyfolder_a_SOURCES += learner/namespaces.h
learner_libwhyfolder_a_SOURCES += learner/source.h

learner_libwhyfolder_a_SOURCES += learner/source/doveadm-fetch.c learner/source/doveadm-fetch.h
learner_libwhyfolder_a_SOURCES += learner/source/doveadm-source.c
learner_libwhyfolder_a_SOURCES += learner/source/doveadm.c
learner_libwhyfolder_a_SOURCES += learner/source/script-file.c learner/source/script-file.h
learner_libwhyfolder_a_SOURCES += learner/source/file-watch.c learner/source/file-watch.h
learner_libwhyfolder_a_SOURCES += learner/source/files.c learner/source/files.h
learner_libwhyfolder_a_SOURCES += learner/source/layout.c learner/source/layout.h
learner_libwhyfolder_a_SOURCES += learner/source/loose.c learner/source/loose.h
learner_libwhyfolder_a_SOURCES += learner/source/maildir-move.c learner/source/maildir-move.h
learner_libwhyfolder_a_SOURCES += learner/source/maildir-write.c
learner_libwhyfolder_a_SOURCES += learner/source/maildir.c learner/source/maildir.h
learner_libwhyfolder_a_SOURCES += learner/source/mbox-scan.c learner/source/mbox-scan.h
learner_libwhyfolder_a_SOURCES += learner/source/mbox.c learner/source/mbox.h
learner_libwhyfolder_a_SOURCES += learner/source/namespaces.c
learner_libwhyfolder_a_SOURCES += learner/source/source.c learner/source/kind.h
learner_libwhyfolder_a_SOURCES += learner/source/subscriptions.c learner/source/subscriptions.h
learner_libwhyfolder_a_SOURCES += learner/source/takeout.c learner/source/takeout.h
learner_libwhyfolder_a_SOURCES += learner/source/tree.c learner/source/tree.h
learner_libwhyfolder_a_SOURCES += learner/source/unread.c learner/source/unread.h
include learner/source/imap/local.mk
EXTRA_DIST += learner/source/README.md
