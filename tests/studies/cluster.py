"""A Slurm cluster of one node, with its own munge, that listens on loopback alone."""

import contextlib
import getpass
import os
import shutil
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from tests.gui.desktop import wait_for

DAEMONS = os.pathsep.join([os.environ.get("PATH", ""), "/usr/sbin"])
ARRAY_LIMIT = 4
SETTINGS = """
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
DefMemPerCPU=100
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0
SlurmdParameters=config_overrides
MaxArraySize={limit}
NodeName=localhost NodeAddr=127.0.0.1 CPUs=8 RealMemory=4000
PartitionName=usual Nodes=localhost Default=YES
PartitionName=short Nodes=localhost MaxTime=60
"""


def free_ports() -> list[int]:
    with socket.create_server(("127.0.0.1", 0)) as a, socket.create_server(("127.0.0.1", 0)) as b:
        return [a.getsockname()[1], b.getsockname()[1]]


def as_localhost() -> list[str]:
    """The daemons bind to the address of the host's name, so they get a name of their own."""
    user = [] if os.getuid() == 0 else ["--map-current-user", "--keep-caps"]
    return ["unshare", *user, "--uts", "sh", "-c", 'hostname localhost && exec "$@"', "sh"]


def obstacle() -> str | None:
    if not all(shutil.which(name, path=DAEMONS) for name in ("munged", "slurmctld", "slurmd")):
        return "needs Slurm and munge"
    if not starter_works():
        return "needs a host name of 127.0.0.1, or a namespace in which to set one"
    return None


def name_is_loopback() -> bool:
    names = Path("/etc/hosts").read_text().splitlines()
    return {line.split()[0] for line in names
            if socket.gethostname() in line.split("#")[0].split()[1:]} == {"127.0.0.1"}


def starter_works() -> bool:
    return name_is_loopback() or subprocess.run([*as_localhost(), "true"]).returncode == 0


class Cluster:
    def __init__(self, folder: Path) -> None:
        self.ports = free_ports()
        self.environment = {"SLURM_CONF": str(folder / "slurm.conf")}
        (folder / "slurm.conf").write_text(SETTINGS.format(
            folder=folder, ports=self.ports, user=getpass.getuser(), limit=ARRAY_LIMIT))

    def ask(self, *words: str, check: bool = True) -> str:
        return subprocess.run(words, env={**os.environ, **self.environment}, check=check,
                              stdout=subprocess.PIPE, text=True).stdout

    def addresses(self) -> set[str]:
        """On which its ports listen, as /proc spells them."""
        sockets = [line.split() for name in ("tcp", "tcp6") if Path("/proc/net", name).exists()
                   for line in Path("/proc/net", name).read_text().splitlines()[1:]]
        return {fields[1].split(":")[0] for fields in sockets
                if fields[3] == "0A" and int(fields[1].split(":")[1], 16) in self.ports}

    def drain(self) -> None:
        self.ask("scancel", "--user", getpass.getuser())
        wait_for("an empty queue", lambda: not self.ask("squeue", "--noheader"))


@contextlib.contextmanager
def open_cluster() -> Iterator[Cluster]:
    with contextlib.ExitStack() as stack:
        # Not under pytest's folder, whose path is too long for a socket.
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="slurm-")))
        cluster = Cluster(folder)
        log = stack.enter_context(open(folder / "log", "w"))

        def start(*words: str) -> None:
            daemon = stack.enter_context(subprocess.Popen(
                [*([] if name_is_loopback() else as_localhost()), *words], stdout=log, stderr=log,
                cwd=folder, env={**os.environ, **cluster.environment, "PATH": DAEMONS}))
            stack.callback(daemon.terminate)

        (folder / "state").mkdir()
        (folder / "spool").mkdir()
        (folder / "munge.key").touch(0o600)
        (folder / "munge.key").write_bytes(os.urandom(128))
        start("munged", "--foreground", "--force", *(
            f"--{option}={folder}/munge.{ending}" for option, ending in (
                ("socket", "socket"), ("key-file", "key"), ("pid-file", "pid"),
                ("seed-file", "seed"))))
        try:
            wait_for("munge", (folder / "munge.socket").exists)
            start("slurmctld", "-D")
            start("slurmd", "-D", "-N", "localhost")
            wait_for("the node", lambda: "idle" in cluster.ask("sinfo", "-h", check=False))
            stack.callback(cluster.drain)
            yield cluster
        finally:
            print((folder / "log").read_text()[-4000:])
