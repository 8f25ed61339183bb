"""Building the test programs that use the Go and Java clients. Each function returns the command that runs one."""

import fcntl
import os
import shutil
from contextlib import contextmanager
from pathlib import Path

from tests.clients.readme_project import shell
from tests.support.docs import ROOT

GO, JAVA = ROOT / "clients" / "go", ROOT / "clients" / "java"
MAVEN = "mvn --batch-mode -Dmaven.compiler.failOnWarning"


@contextmanager
def maven_alone():
    """Keeps other tests from running Maven in the Java client's folder, where two builds would undo each other."""
    with (JAVA / "pom.xml").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def go_program(name, folder):
    shell(f'go build -o "$OUTPUT" ./testdata/{name}', GO, OUTPUT=folder / name)
    return [folder / name]


def java_program(name, folder):
    """It runs from a copy of the classes, which a later build cannot take away."""
    echo = "-Dexec.classpathScope=test -Dexec.executable=echo -Dexec.args=%classpath"
    with maven_alone():
        goals = "test-compile org.codehaus.mojo:exec-maven-plugin:3.6.4:exec"
        shell(f'{MAVEN} {goals} {echo} -Dexec.outputFile="$OUTPUT"', JAVA, OUTPUT=folder / "class-path")
        parts = map(Path, (folder / "class-path").read_text().strip().split(os.pathsep))
        parts = [shutil.copytree(part, folder / part.name) if part.is_dir() else part for part in parts]
    return ["java", "-XX:TieredStopAtLevel=1", "-cp", os.pathsep.join(map(str, parts)), f"skyjo.client.{name}"]
