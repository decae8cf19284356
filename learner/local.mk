# The layers, lowest first. Each lists the public headers that it implements, and tests/layers
# checks that none includes a later one.
include learner/base/local.mk
include learner/mail/local.mk
include learner/source/local.mk
include learner/text/local.mk
include learner/store/local.mk
include learner/method/local.mk
include learner/concept/local.mk
include learner/image/local.mk
include learner/core/local.mk
include learner/explain/local.mk
include learner/ops/local.mk

EXTRA_DIST += learner/README.md
