learner_libwhyfolder_a_SOURCES += learner/doveadm.h
learner_libwhyfolder_a_SOURCES += learner/namespaces.h
learner_libwhyfolder_a_SOURCES += learner/source.h

learner_libwhyfolder_a_SOURCES += learner/source/doveadm-fetch.c learner/source/doveadm-fetch.h
learner_libwhyfolder_a_SOURCES += learner/source/doveadm-source.c
learner_libwhyfolder_a_SOURCES += learner/source/doveadm.c
learner_libwhyfolder_a_SOURCES += learner/source/maildir-move.c learner/source/maildir-move.h
learner_libwhyfolder_a_SOURCES += learner/source/maildir.c learner/source/maildir.h
learner_libwhyfolder_a_SOURCES += learner/source/mbox.c learner/source/mbox.h
learner_libwhyfolder_a_SOURCES += learner/source/namespaces.c
learner_libwhyfolder_a_SOURCES += learner/source/source.c
learner_libwhyfolder_a_SOURCES += learner/source/tree.c learner/source/tree.h
