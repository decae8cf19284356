"""Two Dovecot backends behind one Postfix, each with the stores of its own users."""

from servers import Dovecot, Machine, Milter, Postfix, Store, about
from support.mail import message
from support.pictures import carrying, examples, landscape, receipt, save

ANA, BO = "ana@example.org", "bo@example.org"


def test_each_backend_sorts_its_users_and_a_user_can_move():
    with Machine() as machine:
        east, west = (Dovecot(machine, Store(machine, name), [ANA, BO], number)
                      for number, name in enumerate(["east", "west"]))
        east.store.enrol(ANA, {"rockets": "Projects/Apollo", "sketches": "Entwürfe"})
        west.store.enrol(BO, {"rockets": "Space"})
        west.create(BO, "Space")
        for backend in (east, west):
            backend.create(ANA, "Projects/Apollo", "Entwürfe")
        east.store.run(ANA, "keyword", "add", "Entwürfe", "charcoal")
        east.store.run(ANA, "rule", "add", "Projects/Apollo", "subject:countdown")
        east.store.run(ANA, "concept", "teach", "receipt", *examples(
            *(save(machine.root / "pictures", draw, range(3)) for draw in (receipt, landscape))))
        east.store.run(ANA, "rule", "add", "Entwürfe", "image:receipt")
        postfix = Postfix(machine, {ANA: east, BO: west})
        Milter(machine, Store(machine, "front"))

        def folders(mail):
            postfix.send(mail, [ANA, BO])
            return {(backend.store.home.name, user): copy.folder for backend in (east, west)
                    for user in (ANA, BO) for copy in backend.copies(user, mail)}

        assert folders(about("rockets")) == {("east", ANA): "Projects/Apollo",
                                             ("west", BO): "Space"}

        dump = east.store.run(ANA, "dump")
        west.store.run(ANA, "restore", stdin=dump)
        postfix.route({ANA: west, BO: west})

        assert west.store.run(ANA, "dump") == dump
        assert b"charcoal" in west.store.run(ANA, "keyword", "list")
        assert folders(message("Countdown"))["west", ANA] == "Projects/Apollo"
        assert folders(about("sketches")) == {("west", ANA): "Entwürfe", ("west", BO): "INBOX"}
        assert folders(message("Lunch?")) == {("west", ANA): "INBOX", ("west", BO): "INBOX"}

        scan = carrying(receipt(8))
        assert folders(scan)["west", ANA] == "Entwürfe"
        assert west.copies(ANA, scan)[0].headers("X-Whyfolder-Concept") == ["receipt"]
