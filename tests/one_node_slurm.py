"""A real Slurm with one node, on loopback, whose files are all in a temporary folder."""

import getpass
import os
import socket
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psutil
import pytest
from processes import wait_until

# The node claims more cores and memory than it may have, so that no job waits for them.
CONFIG = """
ClusterName=bingo
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={controller_port}
SlurmdPort={node_port}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
MailProg=/bin/true
KillWait=5
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
SlurmdParameters=config_overrides
NodeName={host} NodeAddr=127.0.0.1 CPUs=8 RealMemory=200000
PartitionName=short Nodes=ALL Default=YES
"""


def slurm_says(*command):
    return subprocess.run(command, capture_output=True, text=True).stdout.strip()


@contextmanager
def one_node_slurm():
    """While it is open, SLURM_CONF points Slurm's commands at it."""
    host = socket.gethostname().partition(".")[0]
    # Slurm's daemons can listen only on every address, or on the one that the host's name has.
    address = socket.gethostbyname(socket.gethostname())
    assert address == "127.0.0.1", f"{host} must resolve to 127.0.0.1"
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        folder.chmod(0o755)  # munged insists that everybody can reach its socket
        ports = {"controller_port": _free_port(), "node_port": _free_port()}
        config = CONFIG.format(host=host, user=getpass.getuser(), folder=folder, **ports)
        (folder / "slurm.conf").write_text(config)
        patch = stack.enter_context(pytest.MonkeyPatch.context())
        patch.setenv("SLURM_CONF", str(folder / "slurm.conf"))
        patch.setenv("PATH", f"{os.environ['PATH']}{os.pathsep}/usr/sbin")

        def start(*command):
            log = stack.enter_context((folder / f"{command[0]}.log").open("w"))
            daemon = subprocess.Popen(command, stdout=log, stderr=log, cwd=folder)
            stack.callback(daemon.wait)
            stack.callback(daemon.terminate)
            return psutil.Process(daemon.pid)

        subprocess.run(["mungekey", f"--keyfile={folder}/munge.key"], check=True)
        files = [f"--{name}-file={folder}/munge.{name}" for name in ("key", "pid", "seed")]
        start("munged", "--foreground", f"--socket={folder}/munge.socket", *files)
        wait_until((folder / "munge.socket").exists)
        daemons = [start("slurmctld", "-D"), start("slurmd", "-D")]
        wait_until(lambda: slurm_says("sinfo", "--noheader", "--format=%T") == "idle")
        connections = [each for daemon in daemons for each in daemon.net_connections()]
        assert {each.laddr.ip for each in connections if each.status == "LISTEN"} == {"127.0.0.1"}
        stack.callback(_cancel_every_job)
        yield


def _cancel_every_job():
    slurm_says("scancel", "--partition=short")
    wait_until(lambda: not slurm_says("squeue", "--noheader"))


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]
