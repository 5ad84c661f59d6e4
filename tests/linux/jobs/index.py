"""Indexes a mapped file in child processes, and talks to them through pipes and signals."""

import collections
import json
import mmap
import os
import pathlib
import queue
import re
import signal
import subprocess
import tempfile
import threading
import time
import zlib


def count_in_child(text, start, end):
    reader, writer = os.pipe()
    if os.fork() == 0:
        words = collections.Counter(re.findall(r"\w+", text[start:end].decode()))
        os.write(writer, json.dumps(words).encode())
        os._exit(0)
    os.close(writer)
    with open(reader) as pipe:
        return collections.Counter(json.load(pipe))


with tempfile.TemporaryDirectory() as folder:
    path = pathlib.Path(folder, "words")
    path.write_text("".join(f"w{n * n % 89:02} " for n in range(8000)))
    with path.open("r+b") as file, mmap.mmap(file.fileno(), 0) as text:
        text.resize(len(text) + 4)
        text[-4:] = b"end "
        total = count_in_child(text, 0, 16000) + count_in_child(text, 16000, len(text))
        print(os.wait()[1], os.wait()[1], total.most_common(3), total["end"])
    print(zlib.crc32(path.read_bytes()), [item.name for item in pathlib.Path(folder).iterdir()])

print(subprocess.run(["sort"], input="b\na\n", capture_output=True, text=True).stdout.split())
squares = queue.Queue(2)
workers = [threading.Thread(target=lambda n=n: squares.put(sum(k * k for k in range(n * 5000))))
           for n in range(6)]
for worker in workers:
    worker.start()
print(sorted(squares.get() for _ in workers), [worker.join() for worker in workers])
signal.signal(signal.SIGALRM, lambda *_: 1 / 0)
signal.alarm(1)
try:
    time.sleep(10)
except ZeroDivisionError as error:
    print("woken by", error)
try:
    bytearray(2_000_000_000)
except MemoryError:
    print("too large")
