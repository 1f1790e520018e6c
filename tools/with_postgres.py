"""Runs a command with a throwaway PostgreSQL server on loopback, named by the PG* environment variables."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path


def server_programs() -> Path:
    """Debian keeps them off the PATH."""
    found = [*sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")), shutil.which("initdb")]
    initdb = next((path for path in found if path), None)
    if initdb is None:
        sys.exit("PostgreSQL 15 or later is not installed. Install it, and put initdb on the PATH.")
    return Path(initdb).parent


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def main(command: list[str]) -> int:
    programs, port, password = server_programs(), free_port(), secrets.token_hex()
    owner = "nobody" if os.geteuid() == 0 else None  # The server refuses to run as root.

    with tempfile.TemporaryDirectory(prefix="labelclock-postgres-") as folder:

        def run(program: str, *arguments: str) -> None:
            line = [str(programs / program), "-D", f"{folder}/data", *arguments]
            subprocess.run(line, check=True, user=owner, cwd=folder, stdout=subprocess.DEVNULL)

        Path(folder, "password").write_text(password)
        if owner:
            shutil.chown(folder, owner)
        # A linguistic collation, so that a sort that is not in byte order shows.
        locale = ["--encoding=UTF8", "--locale=C", "--locale-provider=icu", "--icu-locale=en-US"]
        run("initdb", "--username=postgres", "--auth=scram-sha-256", "--pwfile=password", "--no-sync", *locale)
        settings = f"-h 127.0.0.1 -p {port} -k ''"
        settings += " -c shared_buffers=1GB -c work_mem=256MB -c max_wal_size=8GB"
        run("pg_ctl", "start", "--wait", "--log=server.log", "-o", settings)
        try:
            names = {
                "HOST": "127.0.0.1",
                "PORT": port,
                "USER": "postgres",
                "PASSWORD": password,
                "DATABASE": "postgres",
            }
            return subprocess.call(command, env=os.environ | {f"PG{name}": str(value) for name, value in names.items()})
        finally:
            run("pg_ctl", "stop", "--mode=immediate")


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
