learner_libwhyfolder_a_SOURCES += learner/mail/digest.h
