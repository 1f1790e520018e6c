"""The README's declaration, in a project outside the checkout that installs the package from git or a tarball."""

import re
import shutil
import subprocess
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
import yaml
from harness.project import PACKAGE_PARTS, REPOSITORY

pytestmark = pytest.mark.engines("duckdb")


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    copy = folder / "labelclock"
    copy.mkdir()
    subprocess.run(["cp", "-R", *PACKAGE_PARTS, copy], cwd=REPOSITORY, check=True)
    shutil.make_archive(folder / "labelclock", "gztar", folder, "labelclock")
    for command in [
        "init -b main",
        "add .",
        "-c user.name=test -c user.email=test@example.com commit -m test",
        "tag v0",
    ]:
        subprocess.run(["git", *command.split()], cwd=copy, check=True, capture_output=True)

    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever).start()
        yield {
            "git": {"git": copy.as_uri(), "revision": "v0"},
            "tarball": {"tarball": f"http://127.0.0.1:{server.server_port}/labelclock.tar.gz", "name": "labelclock"},
        }
        server.shutdown()


@pytest.mark.parametrize("way", ["git", "tarball"])
def test_a_clean_install_builds_without_a_warning(project, packages, way):
    shutil.rmtree(project.folder / "dbt_packages")
    blocks = re.findall(r"```yaml\n(.*?)```", (REPOSITORY / "README.md").read_text(), re.DOTALL)
    project.vars = next(yaml.safe_load(block)["vars"] for block in blocks if "labelclock_labels" in block)
    project.file("packages.yml", {"packages": [packages[way]]})
    project.file("seeds/orders.csv", "order_id,ordered_at\n1,2025-01-05\n2,2025-01-05\n3,2025-03-01\n")
    returns = "r1,1,2025-01-20,2025-01-22\nr2,3,2025-03-02,2025-03-03\n"
    project.file("seeds/returns.csv", "return_id,order_id,returned_at,booked_at\n" + returns)

    project.spawn("deps")
    run = project.dbt("build", "--warn-error", "--vars", "{labelclock_cutoff: 2025-03-04}")
    assert not [name for name in run.statuses if "demo" in name]
    assert {row["prediction_id"]: row["label"] for row in project.rows("training_set")} == {"1": 1, "2": 0}
