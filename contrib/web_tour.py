"""What contrib/demo --web shows. Its argument is the directory in which whyfolder was built."""

import mailbox
import re
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from drawings import disc, landscape, receipt
from tour import OWNER, SAMPLE, Site, say

PICTURES_EACH = 16


def lay_out_mail(directory: Path) -> None:
    """The sample mailbox as a Maildir, so that its mail can be moved. The new messages are unread
    in its inbox."""
    inbox = mailbox.Maildir(directory)
    for path in sorted(filter(Path.is_file, (SAMPLE / "mail").rglob("*"))):
        levels = [part.removesuffix(".sbd") for part in path.relative_to(SAMPLE / "mail").parts]
        folder = inbox if levels == ["Inbox"] else inbox.add_folder(".".join(levels))
        for sent in re.split(rb"(?m)^From .*\n", path.read_bytes())[1:]:
            message = mailbox.MaildirMessage(sent)
            message.set_subdir("cur")
            message.set_flags("S")
            folder.add(message)
    for path in sorted((SAMPLE / "new").glob("*.eml")):
        inbox.add(path.read_bytes())


def teach_pictures(whyfolder: list[str], directory: Path) -> None:
    directory.mkdir()
    for draw in (receipt, landscape, disc):
        for number in range(PICTURES_EACH):
            (directory / f"{draw.__name__}-{number}.png").write_bytes(draw(number))
    for words in (["pool", "add", "."],
                  ["teach", "receipt", "--yes", "receipt-0.png", "--no", "disc-0.png"]):
        subprocess.run([*whyfolder, "concept", *words], cwd=directory, check=True,
                       stdout=subprocess.DEVNULL)


def show(build: Path, directory: Path) -> None:
    whyfolder = [str(build / "tools/whyfolder"), *Site(build, directory).options, "--user", OWNER]
    lay_out_mail(directory / "mail")
    subprocess.run([*whyfolder, "import", directory / "mail"], check=True,
                   stdout=subprocess.DEVNULL)
    if (build / "tools/whyfolder-concept").exists():
        teach_pictures(whyfolder, directory / "pictures")
    say("Bo, this mail and these pictures are made up. What you teach is thrown away at the end.")
    sys.stdout.flush()
    with subprocess.Popen([*whyfolder, "web"]) as server:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: server.terminate())
    if server.returncode != 0:
        sys.exit("demo: whyfolder web failed")


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with tempfile.TemporaryDirectory(prefix="whyfolder-demo-") as directory:
            show(Path(sys.argv[1]).resolve(), Path(directory))
    except (subprocess.CalledProcessError, OSError) as error:
        sys.exit(f"demo: {error}")
    except KeyboardInterrupt:
        sys.exit("demo: interrupted")


if __name__ == "__main__":
    main()
