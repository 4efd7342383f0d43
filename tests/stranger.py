"""What another user of the machine can get from the ports of processes that a test started."""

import asyncio
import json
import ssl
from contextlib import closing
from http.client import HTTPConnection, HTTPException
from pathlib import Path

import psutil
from distributed import Security, rpc
from processes import wait_until

ENDLESS = ["games=1e12", "exact=false", "kernel=numpy", "checkpoints=kept"]
_PATIENCE = 3  # seconds; an HTTP server leaves Dask's greeting unanswered


def wait_for_games():
    wait_until(lambda: any(path.is_file() for path in Path("kept").rglob("*")))


def family(*pids):
    roots = [psutil.Process(pid) for pid in pids]
    return [each for root in roots for each in (root, *root.children(recursive=True))]


def listening_ports(processes):
    """The ports of these processes, which must all be on loopback."""
    sockets = [each for process in processes for each in process.net_connections("all")]
    addresses = {each.laddr for each in sockets if each.status == psutil.CONN_LISTEN}
    assert {address.ip for address in addresses} <= {"127.0.0.1"}, addresses
    return sorted(address.port for address in addresses)


def admitted_at(ports, keys=None):
    """The addresses at which Dask answers, over plain TCP or over TLS with the stranger's keys."""
    tls = (keys or Security.temporary()).get_connection_args("client")
    tls["ssl_context"].verify_mode = ssl.CERT_NONE  # so that it is the server that refuses

    async def answers(address, arguments):
        try:
            async with rpc(address, connection_args=arguments, timeout=_PATIENCE) as server:
                await asyncio.wait_for(server.identity(), _PATIENCE)
        except (OSError, ValueError):  # TLS cannot begin if a plain port has spoken first
            return None
        return address

    async def try_all():
        ways = {"tcp": {}, "tls": tls}
        tries = [answers(f"{way}://127.0.0.1:{port}", ways[way]) for port in ports for way in ways]
        return [address for address in await asyncio.gather(*tries) if address]

    return asyncio.run(try_all())


def pages_at(ports):
    """The paths that Dask's HTTP servers offer, but for the list of paths itself."""
    paths = set()
    for port in ports:
        with closing(HTTPConnection("127.0.0.1", port, timeout=30)) as connection:
            try:
                connection.request("GET", "/sitemap.json")
                paths.update(json.load(connection.getresponse())["paths"])
            except (ConnectionError, HTTPException):
                continue  # it is a TLS port
    return paths - {"/sitemap.json"}


def assert_turned_away(processes, ports_expected):
    ports = listening_ports(processes)
    admitted, pages = admitted_at(ports), pages_at(ports)
    assert not admitted, f"a stranger got in at {admitted}"
    assert not pages, f"a stranger can read {pages}"
    assert len(ports) == ports_expected, ports
    assert not any("PRIVATE KEY" in " ".join(process.cmdline()) for process in processes)
