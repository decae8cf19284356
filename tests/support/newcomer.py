"""The inbox of somebody who has no folders."""

from collections.abc import Callable

from support.mail import message

SHOP = "noreply@shop.example"
NEWS = "weekly@garden.example"
FRIEND = "ana@example.net"
CODE = "Your verification code is 481516"


def receipt() -> bytes:
    return message("Your order has shipped", "Two parcels.", f"Corner Shop <{SHOP}>")


def post(name: str = "beekeeping") -> bytes:
    return message("Re: Swarms in May", "Mine left on Tuesday.", FRIEND,
                   list_id=f"<{name}.lists.example.org>",
                   list_post=f"<mailto:{name}@lists.example.org>")


def letter() -> bytes:
    return message("Lunch on Friday?", "I know a new place.", FRIEND)


def fill_inbox(deliver: Callable[[bytes], object]) -> None:
    """46 messages from lists and programs, one urgent message, and 8 from a friend."""
    for times, make in [
        (24, post), (3, lambda: post("choir")), (6, receipt), (8, letter),
        (1, lambda: message(CODE, sender=f"Corner Shop <{SHOP}>")),
        (3, lambda: message("Ihre Rechnung", "Anbei.", "Stadtwerke <no-reply@strom.example>")),
        (6, lambda: message("Roses in winter", "Prune them. To unsubscribe, write to us.", NEWS)),
        (4, lambda: message("Cy liked your photo", sender="Snaps <notifications@snaps.example>")),
    ]:
        for _ in range(times):
            deliver(make())
