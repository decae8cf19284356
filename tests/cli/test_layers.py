"""The check of the library's structure passes on this tree, and notices each kind of breach."""

import subprocess
from pathlib import Path

import pytest

TOP = Path(__file__).parents[2]
SOUND_TREE = {
    "learner/local.mk": "include learner/low/local.mk\ninclude learner/high/local.mk\n",
    "learner/low/local.mk": "SOURCES += learner/plain.h learner/low/inner.h\n",
    "learner/high/local.mk": "SOURCES += learner/fancy.h\n",
    "learner/plain.h": "typedef struct {\n    int size;\n} WfPlain;\n",
    "learner/fancy.h": '#include "learner/plain.h"\n',
    "learner/low/inner.h": "/* This is no call of signal(). */\n",
    "learner/low/one.c": "typedef int Local;\n",
    "learner/high/two.c": '#include "learner/low/inner.h"\ntypedef int Local;\n',
    "tools/main.c": '#include "learner/fancy.h"\nvoid f(void) { sigaction(0, 0, 0); }\n',
}


def check(top):
    return subprocess.run([TOP / "tests/layers", top], capture_output=True, text=True, check=False)


def check_tree(top, files):
    for name, text in files.items():
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).write_text(text)
    return check(top)


def test_this_tree_keeps_to_its_layers():
    result = check(TOP)
    assert (result.returncode, result.stdout + result.stderr) == (0, "")


def test_a_sound_tree_passes(tmp_path):
    assert check_tree(tmp_path, SOUND_TREE).returncode == 0


@pytest.mark.parametrize("name, text, complaint", [
    ("learner/low/x.c", '#include "learner/high/two.h"', "which is above it"),
    ("learner/low/x.c", '#include "learner/fancy.h"', "which is above it"),
    ("learner/low/x.c", "#include <learner/fancy.h>", "which is above it"),
    ("learner/low/x.c", '#include "learner/low/../high/two.h"', "in no layer"),
    ("learner/low/x.c", '#include "tools/output.h"', "in no layer"),
    ("learner/plain.h", '#include "learner/fancy.h"', "which is above it"),
    ("learner/fancy.h", '#include "learner/low/inner.h"', "a public header includes"),
    ("learner/x.c", "", "only headers"),
    ("learner/stray.h", "", "no layer has it"),
    ("learner/other/x.c", "", "no layer has it"),
    ("tools/x.c", '#include "learner/low/inner.h"', "a program includes"),
    ("milter/x.c", '#include "../learner/low/inner.h"', "a program includes"),
    ("tools/x.h", "typedef enum { ONE } WfPlain;", "WfPlain is defined twice"),
    ("learner/low/x.c", "typedef void (*WfPlain)(int);", "WfPlain is defined twice"),
    ("learner/low/x.h", "typedef struct Local Local;", "Local is defined twice"),
    ("learner/low/x.c", "void f(void) { sigaction(11, 0, 0); }", "sigaction()"),
    ("learner/low/x.c", "void f(void) { signal(11, f); }", "signal()"),
    ("learner/low/x.c", 'void f(void) { dlsym(0, "iconv"); }', "dlsym()"),
])
def test_each_breach_is_named(tmp_path, name, text, complaint):
    result = check_tree(tmp_path, SOUND_TREE | {name: text + "\n"})
    assert result.returncode == 1 and complaint in result.stdout
