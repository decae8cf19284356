"""Draws pictures for the demo and the tests. The same number always gives the same picture."""

import random
import struct
import zlib

WIDTH, HEIGHT = 96, 72


def png(rows: list[list[tuple[int, int, int]]]) -> bytes:
    """Rows of (red, green, blue) as the bytes of a PNG file."""
    def chunk(kind: bytes, data: bytes) -> bytes:
        body = kind + data
        return struct.pack(">I", len(data)) + body + struct.pack(">I", zlib.crc32(body))

    header = struct.pack(">IIBBBBB", len(rows[0]), len(rows), 8, 2, 0, 0, 0)
    pixels = b"".join(b"\0" + bytes(value for pixel in row for value in pixel) for row in rows)
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(pixels))
            + chunk(b"IEND", b""))


def receipt(number: int) -> bytes:
    """Lines of dark print on pale paper."""
    dice = random.Random(number)
    paper, ink = (dice.randint(235, 255),) * 3, (dice.randint(10, 60),) * 3
    rows: list[list[tuple[int, int, int]]] = []
    while len(rows) < HEIGHT:
        end = dice.randint(WIDTH // 2, WIDTH - 6)
        line = [ink if 6 < x < end and dice.random() < 0.6 else paper for x in range(WIDTH)]
        rows += [[paper] * WIDTH] * 4 + [line] * 2
    return png(rows)


def landscape(number: int) -> bytes:
    """Sky over rough grass."""
    dice = random.Random(number)
    horizon, haze = dice.randint(25, 45), dice.randint(60, 110)
    return png([[(haze + y, haze + 50 + y, 235) if y < horizon
                 else (50, dice.randint(110, 160), 40) for _ in range(WIDTH)]
                for y in range(HEIGHT)])


def disc(number: int) -> bytes:
    """A warm disc on a dark ground."""
    dice = random.Random(number)
    radius, colour = dice.randint(15, 32), (dice.randint(190, 255), dice.randint(0, 150), 20)
    return png([[colour if (x - WIDTH / 2) ** 2 + (y - HEIGHT / 2) ** 2 < radius ** 2
                 else (20, 10, 40) for x in range(WIDTH)] for y in range(HEIGHT)])
