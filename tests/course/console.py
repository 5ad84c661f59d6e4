"""A booted CD image, with a keyboard, a screen and a serial port to use."""

import json
import os
import re
import select
import socket
import subprocess
import time

from support import PATIENCE

COLUMNS, ROWS = 80, 25
REVERSED = 0x70
MORE = "\033[7m More: press Enter \033[0m"
KEYS = {"\n": "ret", " ": "spc", "-": "minus", "\b": "backspace"}


class Console:
    def __init__(self, image, directory):
        self.directory, self.unread = directory, ""
        ours, theirs = socket.socketpair()
        command = ["qemu-system-i386", "-nic", "none", "-display", "none", "-no-reboot"]
        command += ["-chardev", "stdio,id=serial,signal=off", "-serial", "chardev:serial"]
        command += ["-chardev", f"socket,id=qmp,fd={theirs.fileno()}", "-mon", "qmp,mode=control"]
        self.qemu = subprocess.Popen(
            [*command, "-cdrom", image],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0, pass_fds=[theirs.fileno()],
        )
        theirs.close()
        self.monitor = ours.makefile("rw")
        self.ask("qmp_capabilities")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.qemu.kill()
        self.qemu.communicate()

    def ask(self, command, **arguments):
        print(json.dumps({"execute": command, "arguments": arguments}), file=self.monitor)
        self.monitor.flush()
        while "return" not in (reply := json.loads(self.monitor.readline())):
            assert "error" not in reply, reply
        return reply["return"]

    def send(self, text):
        """Types on the serial port."""
        self.qemu.stdin.write(text.encode())

    def press(self, *keys):
        """Types on the keyboard. A key is a character or QEMU's name for it, such as ctrl-c."""
        for key in keys:
            codes = [{"type": "qcode", "data": code} for code in KEYS.get(key, key).split("-")]
            self.ask("send-key", keys=codes, **{"hold-time": 10})

    def expect(self, *texts):
        """Reads the serial port up to the end of the first of TEXTS to come, and returns that."""
        while not (ends := [self.unread.find(t) + len(t) for t in texts if t in self.unread]):
            assert select.select([self.qemu.stdout], [], [], PATIENCE)[0], self.unread
            more = os.read(self.qemu.stdout.fileno(), 65536)
            assert more, f"the machine stopped before {texts}:\n{self.unread}"
            self.unread += more.decode(errors="replace")
        seen, self.unread = self.unread[:min(ends)], self.unread[min(ends):]
        return seen.replace("\r\n", "\n")

    def page_to(self, text):
        """Like expect, but presses Enter for the pager, and leaves its prompts out."""
        seen = self.expect(text, MORE)
        while seen.endswith(MORE):
            self.send("\r")
            self.expect("\r\033[K")
            seen = seen.removesuffix(MORE) + self.expect(text, MORE)
        return seen

    def memory(self, address, size):
        dump = self.directory / "memory"
        self.ask("pmemsave", val=address, size=size, filename=str(dump))
        return dump.read_bytes()

    def settled_screen(self, serial_text):
        """The screen, once it has caught up with the last lines of SERIAL_TEXT."""
        lines = re.sub(r"\033\[[\d;]*\w", "", serial_text).split("\n")[-3:]
        return self.screen("".join(line.split("\r")[-1].ljust(COLUMNS) for line in lines).strip())

    def screen(self, showing):
        """The screen's rows, and its text in reverse video, once SHOWING is on it."""
        deadline = time.monotonic() + PATIENCE
        while True:
            cells = self.memory(0xB8000, 2 * COLUMNS * ROWS)
            text = cells[::2].decode("cp437")
            rows = [text[i:i + COLUMNS].rstrip() for i in range(0, len(text), COLUMNS)]
            marked = "".join(c for c, colour in zip(text, cells[1::2]) if colour == REVERSED)
            if showing in text:
                return rows, " ".join(marked.split())
            assert time.monotonic() < deadline, "\n".join(rows)
            time.sleep(0.02)
