learner_libwhyfolder_a_SOURCES += learner/dovecot/doveadm.c learner/dovecot/doveadm.h
learner_libwhyfolder_a_SOURCES += learner/dovecot/namespaces.c learner/dovecot/namespaces.h
learner_libwhyfolder_a_SOURCES += learner/dovecot/source.c learner/dovecot/source.h
learner_libwhyfolder_a_SOURCES += learner/dovecot/texts.c learner/dovecot/texts.h
