"""Whole-process times and memory of `verify` and of its peers on the JVM."""

import os
import statistics
import subprocess
import time
from pathlib import Path

ASM = "/usr/share/java/asm-all.jar"
SNIFFER = "/usr/share/java/animal-sniffer.jar"
PEERS = {"hotspot": "HotSpot", "classfile": "ClassFile.verify", "asm": "ASM"}
# The fastest settings found: the optimising compiler pays only for Java code on long runs.
SHORT_RUN = ["-XX:+UseSerialGC", "-Xmn512m", "-XX:MetaspaceSize=4g", "-XX:TieredStopAtLevel=1"]
LONG_RUN = ["-XX:+UseParallelGC", "-Xmn512m"]
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


class Java:
    def __init__(self, jdk, scratch):
        self.jdk, self.classes = jdk, scratch / "peers"
        sources = Path(__file__).parent.glob("*.java")
        subprocess.run([jdk / "bin/javac", "-cp", f"{ASM}:{SNIFFER}", "-d", self.classes, *sources], check=True)

    def command(self, flags, main, *arguments):
        return [self.jdk / "bin/java", *flags, "-cp", f"{self.classes}:{ASM}:{SNIFFER}", main, *arguments]

    def verifier(self, peer, inputs, class_path=""):
        is_long = peer != "hotspot" and sum(map(os.path.getsize, inputs)) > 100e6
        return self.command(LONG_RUN if is_long else SHORT_RUN, "Verdicts", peer, class_path, *inputs)

    def jdeps(self, inputs):
        return [self.jdk / "bin/jdeps", "--multi-release", "base", "--missing-deps", *inputs]

    def sniffer(self, inputs):
        """Its users download the platform's signature, so making that is not timed."""
        signature = self.classes / "platform.signature"
        if not signature.exists():
            subprocess.run(self.command(SHORT_RUN, "Sniff", "build", signature), check=True, **QUIET)
        return self.command(SHORT_RUN, "Sniff", "check", signature, *inputs)


def race(commands, runs):
    """The median seconds of each command. They take turns, so that drift strikes all alike."""
    seconds = [[] for _ in commands]
    for _ in range(runs):
        for command, times in zip(commands, seconds, strict=True):
            start = time.perf_counter()
            status = subprocess.run(command, **QUIET).returncode
            times.append(time.perf_counter() - start)
            assert status in (0, 1, 3), f"status {status} from {command[:6]}"
    return [statistics.median(times) for times in seconds]


def cpu_seconds(command):
    """Of a process and its children."""
    before = os.times()
    subprocess.run(command, **QUIET)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def peak_megabytes(command):
    """The most that a process and its children hold at once, shared pages counted once (Linux)."""
    process, peak = subprocess.Popen(command, **QUIET), 0
    while process.poll() is None:
        try:
            family = [process.pid, *Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()]
            rollups = [Path(f"/proc/{pid}/smaps_rollup").read_text() for pid in family]
            peak = max(peak, sum(int(rollup.split("Pss:")[1].split()[0]) for rollup in rollups))
        except (OSError, IndexError):
            pass  # One of them has just ended.
        time.sleep(0.02)
    return peak / 1000
