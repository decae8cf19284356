"""Users who come, go and change their names, as Dovecot's user database tells it."""

import json
import time

import pytest

from servers import Dovecot, Machine, Store
from support.mail import message

ANA, BO, CY, DEE = (f"{name}@example.org" for name in ("ana", "bo", "cy", "dee"))


@pytest.fixture
def dovecot():
    with Machine() as machine:
        store = Store(machine, dovecot_config="/etc/dovecot/dovecot-0.conf", enrol_new_users="yes")
        yield Dovecot(machine, store, [ANA, BO, CY])


def enrolled(store):
    return {row["mailbox"]: row["filing"]
            for row in map(json.loads, store.users("list", "--json").splitlines())}


def edit_users(dovecot, edit):
    path = dovecot.store.home / "users"
    path.write_text(edit(path.read_text()))
    time.sleep(1.1)  # Dovecot looks at the file once a second


def test_new_users_are_enrolled_with_filing_off_but_removed_ones_are_not(dovecot):
    store = dovecot.store
    store.users("import")
    assert enrolled(store) == {ANA: False, BO: False, CY: False}
    store.users("remove", BO)
    store.users("import")
    assert list(enrolled(store)) == [ANA, CY]


def test_only_a_user_whom_dovecot_knows_is_enrolled_by_teaching(dovecot):
    store = dovecot.store
    store.run("anna@example.org", "learn", "Notes", stdin=message(), status=67)
    store.run("anna@example.org", "set", "language", "german", status=67)
    store.run(ANA, "learn", "Notes", stdin=message())
    assert list(enrolled(store)) == [ANA]


def test_users_who_are_gone_or_renamed_are_named_and_stop_nobody(dovecot):
    store = dovecot.store
    store.users("add", "--all")
    edit_users(dovecot, lambda text: "".join(
        line + (f"userdb_user={DEE}\n" if line.startswith(BO) else "\n")
        for line in text.splitlines() if not line.startswith(ANA)))
    assert f"{CY}: ".encode() in store.users("import")

    output = store.machine.run(store.program, "--config", store.config, "doctor", "--json",
                               status=78)
    fixes = [row["fix"] for row in map(json.loads, output.splitlines()) if row["check"] == "users"]
    assert len(fixes) == 2 and f"users remove '{ANA}'" in fixes[0]
    assert fixes[1] == f"whyfolder users rename '{BO}' '{DEE}'"


def test_filing_for_all_stays_off_for_a_new_user_whose_own_script_keeps_mail(dovecot):
    store = dovecot.store
    dovecot.set_script(BO, 'if address :is "from" "ana@work.example" { keep; stop; }')
    store.users("import")
    store.run(BO, "set", "filing", "on", status=64)
    store.users("filing", "on", "--all", status=64)
    assert enrolled(store) == {ANA: True, BO: False, CY: True}
    store.users("filing", "on", "--all", "--add-rules")
    assert enrolled(store)[BO]
    assert [rule["terms"] for rule in store.records(BO, "rule", "list")] == [
        ["from:ana@work.example"]]


@pytest.mark.parametrize("user", [BO, "anna@example.org"], ids=["not enrolled", "mistyped"])
def test_a_question_about_a_user_who_is_not_enrolled_fails(dovecot, user):
    dovecot.store.users("add", ANA)
    dovecot.store.run(user, "recent", "--search", "invoice", status=67)
    dovecot.store.run(user, "explain", "<1@example.net>", status=67)


def test_a_store_is_renamed_only_to_a_user_whom_dovecot_knows(dovecot):
    store = dovecot.store
    store.users("add", BO)
    store.users("rename", BO, "boo@example.org", status=67)
    assert list(enrolled(store)) == [BO]
    store.users("rename", BO, CY)
    assert list(enrolled(store)) == [CY]
