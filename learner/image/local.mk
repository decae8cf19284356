learner_libwhyfolder_a_SOURCES += learner/pool-picture.h

learner_libwhyfolder_a_SOURCES += learner/image/describe.c learner/image/describe.h
learner_libwhyfolder_a_SOURCES += learner/image/match.c learner/image/match.h
learner_libwhyfolder_a_SOURCES += learner/image/models.c learner/image/models.h
learner_libwhyfolder_a_SOURCES += learner/image/records.c learner/image/records.h
learner_libwhyfolder_a_SOURCES += learner/image/wording.c learner/image/wording.h
