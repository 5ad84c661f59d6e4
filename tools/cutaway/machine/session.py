"""One run of a program in QEMU: its streams, signals, timeout and debugger."""

import math
import os
import select
import signal
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path

from cutaway.base.errors import CutawayError
from cutaway.base.event_loop import EventLoop
from cutaway.base.options import Options
from cutaway.base.terminal import wants_colour
from cutaway.toolchain import rebuild
from cutaway.toolchain.program import Program, environment
from . import qemu
from .collection import Collection
from .conversation import Conversation, Facts, Verdict
from .gdb_relay import GdbRelay, private_listener
from .link import MAX_PAYLOAD, Link, Message, Wish, launch_file
from .streams import HostTerminal, SerialLog, Streams
from .watchdog import Watchdog

__all__ = ["Facts", "Session", "Verdict"]

FORWARDED_SIGNALS = (signal.SIGINT, signal.SIGQUIT, signal.SIGWINCH)
USUAL_START_SECONDS = 0.15  # of CPU time


class Session(Conversation):
    """Use it in a `with` block, which boots the machine, and at its end stops it."""

    link: Link

    def __init__(self, program: Program, arguments: Sequence[str], options: Options,
                 workspace: Path, *, wishes: Wish = Wish.NONE, streams: Streams = Streams(),
                 qemu_options: Sequence[str] = (),
                 signals: Sequence[int] = FORWARDED_SIGNALS, kernel: Path | None = None) -> None:
        super().__init__(program, options, wishes)
        self.kernel = kernel or rebuild.kernel(options.check_kernel)
        self.streams = streams
        self.wants_colour = wants_colour(streams.stderr)
        self.directory = Path(tempfile.mkdtemp(prefix="machine-", dir=workspace))
        self.collection = Collection(options.collect, self.directory)
        self.loop = EventLoop()
        self.terminal = HostTerminal(streams)
        # How much slower than a usual PC the host is, judging by how long we took to start.
        self.slowness = max(1.0, time.process_time() / USUAL_START_SECONDS)
        self.on_stub_bytes = lambda data: self.relay.to_gdb(data)
        self._arguments = [program.guest_path, *arguments]
        self._qemu_options = [*qemu_options, *qemu.CHECKING_CPU * options.check_kernel]
        self._signals = list(signals)
        self._deadline = math.inf
        self._resources = ExitStack()

    def __enter__(self) -> "Session":
        options = self.options
        launch = launch_file(self._arguments, environment(options, [self.program]), self.wishes,
                             self.terminal.mask,
                             self.terminal.window() + self.terminal.original_settings)
        with ExitStack() as resources:
            enter = resources.enter_context
            self._log = enter(SerialLog(options.serial_log))
            resources.callback(self.terminal.restore)
            if options.swap_megabytes:
                self._qemu_options += qemu.swap_disk(self.directory, options.swap_megabytes)
            self.machine = enter(qemu.boot(
                self.directory, self.kernel,
                {**self.program.files, **self.collection.request(), "/.launch": launch},
                options.mem, options.boot_options, self._qemu_options))
            self.link = self.machine.link
            self._watchdog = Watchdog(self.machine, self.slowness)
            self._deadline = time.monotonic() + (options.timeout or math.inf)
            self.loop.watch(self.link.connection.fileno(), self._receive)
            self.relay = GdbRelay(self.loop, self.link)
            resources.callback(self.relay.hang_up)
            enter(self.loop.catching(self._signals, self._forward, self._note_signal))
            self._resources = resources.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()
        self.collection.deliver([*self.program.sources, *self.program.files_read,
                                 *self.program.files.values()])

    def endings(self) -> Iterator[Facts]:
        """Runs to the verdict, and gives each of `arrived_endings` as it comes."""
        while True:
            self.serve_until(lambda: self.has_news)
            if not self._endings:
                return
            yield from self.arrived_endings()

    def serve_until(self, is_done: Callable[[], bool]) -> None:
        while not is_done():
            self.serve_once(self._deadline - time.monotonic())
            if time.monotonic() >= self._deadline:
                self.has_timed_out, self._deadline = True, math.inf
                self.link.send(Message.TIMEOUT)
                self._watchdog.start_over()
            if (self.has_timed_out or self.was_interrupted) and not is_done():
                self._watch_kernel()

    def serve_once(self, seconds: float = math.inf) -> None:
        self.loop.run_once(seconds)

    @contextmanager
    def limiting_work(self, seconds: float, give_up: Callable[[], None]) -> Iterator[None]:
        """It counts CPU time, which does not depend on how busy the host is."""
        before = signal.signal(signal.SIGPROF, lambda *_: give_up())
        signal.setitimer(signal.ITIMER_PROF, seconds * self.slowness)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
            signal.signal(signal.SIGPROF, before)

    def restore_terminal(self) -> None:
        self.terminal.restore()

    @contextmanager
    def _examining(self) -> Iterator[None]:
        """The time that it takes is not the program's."""
        time_left, self._deadline = self._deadline - time.monotonic(), math.inf
        with super()._examining():
            yield
            self._deadline = time.monotonic() + time_left
            self._watchdog.start_over()

    @cached_property
    def gdb_socket(self) -> Path:
        """Where a GDB reaches the kernel's stub."""
        listener, path = self._resources.enter_context(private_listener(self.directory))
        self.relay.listen_on(listener)
        return path

    @cached_property
    def sysroot(self) -> Path:
        """The machine's files at boot, as links to the host's, where GDB reads them faster."""
        root = self.directory / "sysroot"
        for guest, host in self.program.files.items():
            if host.is_file():
                (root / guest[1:]).parent.mkdir(parents=True, exist_ok=True)
                (root / guest[1:]).symlink_to(host.absolute())
        return root

    def _watch_kernel(self) -> None:
        if self._watchdog.gives_up(needs_verdict=self.has_timed_out):
            self.verdict = Verdict("silence", "the kernel did not answer")

    def release_machine_stub(self) -> None:
        """Makes sure that no GDB is using QEMU's stub, which serves one at a time."""

    def _note_signal(self, number: int) -> None:
        self.was_interrupted |= number == signal.SIGINT

    def _forward(self, number: int) -> None:
        if number == signal.SIGWINCH:
            self.link.send(Message.WINDOW, self.terminal.window())
        else:
            self.link.send(Message.SIGNAL, bytes([number]))

    def _receive(self) -> None:
        for kind, payload in self.link.receive():
            self._obey(kind, payload)
        if self.link.is_closed:
            self.loop.forget(self.link.connection.fileno())
            self.relay.hang_up()
            self.verdict = self.verdict or self._verdict_without_link()
        self._log.flush()

    def _verdict_without_link(self) -> Verdict:
        """Until the link is up, the kernel speaks on the serial port. Later, a program could."""
        lines = [] if self.link.has_spoken else qemu.early_lines(self.directory)
        for line in lines:
            self._log.add_kernel_line(f"cutaway: {line}\n".encode())
        if panic := next((line for line in lines if line.startswith("panic: ")), None):
            return Verdict("panic", panic.removeprefix("panic: "))
        return Verdict("error", lines[-1] if lines else qemu.last_words(self.directory))

    def _obey(self, kind: Message, payload: bytes) -> None:
        super()._obey(kind, payload)
        match kind:
            case Message.STDOUT | Message.STDERR:
                self._log.add_output(payload)
                self._write(1 if kind == Message.STDOUT else 2, payload)
            case Message.CALL_LINE | Message.FAULT_LINE | Message.EVICTION_LINE:
                # A recording has them unasked.
                if self.options.syscalls if kind == Message.CALL_LINE else self.options.faults:
                    self._log.add_kernel_line(b"cutaway: " + payload)
                    self._write(2, payload)
            case Message.LOG:
                self._log.add_kernel_line(payload)
            case Message.VERDICT if self._watchdog.has_interrupted_kernel:
                if self.verdict and self.verdict.kind == "panic":
                    self.verdict = Verdict("stuck", self.verdict.detail)
            case Message.COLLECTED:
                self.collection.take(payload)
            case Message.WANT_INPUT:
                self.loop.watch(self.streams.stdin, self._send_input)
            case Message.SET_TERMIOS:
                self.terminal.apply(payload)

    def _send_input(self) -> None:
        try:
            data = os.read(self.streams.stdin, MAX_PAYLOAD)
        except BlockingIOError:
            return
        except OSError:
            data = b""  # closed, or a terminal that has hung up
        self.loop.forget(self.streams.stdin)
        self.on_message(Message.INPUT, data)
        self.link.send(Message.INPUT, data)

    def _write(self, number: int, data: bytes) -> None:
        """Waits for a slow reader, as the program would, but not past a timeout or Ctrl-C."""
        descriptor = self.streams.stdout if number == 1 else self.streams.stderr
        if number == 2 or os.path.sameopenfile(descriptor, self.streams.stderr):
            self.left_line_open = not data.endswith(b"\n")
        try:
            while data:
                is_ending = self.has_timed_out or time.monotonic() >= self._deadline
                if select.select([], [descriptor], [], 0 if is_ending else 0.1)[1]:
                    data = data[os.write(descriptor, data):]
                elif is_ending or self.was_interrupted:
                    return
        except BrokenPipeError:
            self.link.send(Message.OUTPUT_CLOSED, bytes([number]))
        except OSError as error:
            stream = "output" if number == 1 else "error"
            raise CutawayError(f"cannot write the program's output to standard {stream}: "
                               f"{error.strerror}") from None
