learner_libwhyfolder_a_SOURCES += learner/text/document.c learner/text/document.h
learner_libwhyfolder_a_SOURCES += learner/text/fold.c learner/text/fold.h
learner_libwhyfolder_a_SOURCES += learner/text/hash.c
learner_libwhyfolder_a_SOURCES += learner/text/language.c learner/text/language.h
learner_libwhyfolder_a_SOURCES += learner/text/similar.c learner/text/similar.h
learner_libwhyfolder_a_SOURCES += learner/text/vocabulary.c learner/text/vocabulary.h
learner_libwhyfolder_a_SOURCES += learner/text/words.c learner/text/words.h
