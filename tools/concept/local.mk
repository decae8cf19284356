if CONCEPTS
pkglibexec_PROGRAMS += tools/whyfolder-concept
tools_whyfolder_concept_LDADD = tools/libcommand.a $(TEACHING_LIBS)
tools_whyfolder_concept_SOURCES = tools/concept/main.c tools/concept/commands.h
tools_whyfolder_concept_SOURCES += tools/concept/explain.c
tools_whyfolder_concept_SOURCES += tools/concept/pool.c
tools_whyfolder_concept_SOURCES += tools/concept/view.c
tools_whyfolder_concept_SOURCES += tools/concept/status.c
tools_whyfolder_concept_SOURCES += tools/concept/teach.c

pkglibexec_PROGRAMS += tools/whyfolder-decoder
tools_whyfolder_decoder_LDADD = $(DECODING_LIBS)
tools_whyfolder_decoder_SOURCES = tools/concept/decoder.c

pkglibexec_PROGRAMS += tools/whyfolder-trainer
tools_whyfolder_trainer_LDADD = $(TEACHING_LIBS)
tools_whyfolder_trainer_SOURCES = tools/concept/trainer.c
endif
