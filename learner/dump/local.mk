learner_libwhyfolder_a_SOURCES += learner/dump/section.c learner/dump/section.h
learner_libwhyfolder_a_SOURCES += learner/dump/mailbox.c
learner_libwhyfolder_a_SOURCES += learner/dump/message.c
learner_libwhyfolder_a_SOURCES += learner/dump/pictures.c
learner_libwhyfolder_a_SOURCES += learner/dump/dump.c
learner_libwhyfolder_a_SOURCES += learner/dump/advice.c
