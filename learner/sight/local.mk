learner_libwhyfolder_a_SOURCES += learner/sight/look.c learner/sight/look.h
learner_libwhyfolder_a_SOURCES += learner/sight/models.c learner/sight/models.h
learner_libwhyfolder_a_SOURCES += learner/sight/records.c learner/sight/records.h learner/sight/picture.h
