import re

import pytest
from grpc import StatusCode

from tests.clients.bridge import PipeBridge
from tests.clients.builds import JAVA, MAVEN, java_program, maven_alone
from tests.clients.promises import GrpcPromises
from tests.clients.readme_project import blocks, ranked_players, shell
from tests.clients.remote_control import remote_control
from tests.support.processes import API_KEY, Replica

pytestmark = pytest.mark.timeout(900)  # the first run also downloads Maven's plugins and compiles the stubs

OUTSIDE_POM = """<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>outside</groupId>
  <artifactId>outside</artifactId>
  <version>1</version>
  <properties><maven.compiler.release>17</maven.compiler.release></properties>
  <dependencies>{dependency}</dependencies>
  <build><plugins>
    <plugin><artifactId>maven-compiler-plugin</artifactId><version>3.16.0</version></plugin>
    <plugin>
      <groupId>org.codehaus.mojo</groupId><artifactId>exec-maven-plugin</artifactId><version>3.6.4</version>
    </plugin>
  </plugins></build>
</project>"""
RUN = "mvn --batch-mode --quiet compiler:compile exec:exec -Dexec.executable=java -Dexec.args='-cp %classpath Play'"


class TestJava(GrpcPromises):
    status_after_close = StatusCode.UNAVAILABLE

    @pytest.fixture(scope="class")
    @classmethod
    def form(cls, tmp_path_factory):
        with PipeBridge().running(*java_program("Bridge", tmp_path_factory.mktemp("java"))) as bridge:
            yield bridge


def test_the_java_tests_pass_against_real_servers():
    with maven_alone(), remote_control() as variables:
        output = shell(f"{MAVEN} test", JAVA, **variables)
    assert re.search(r"Tests run: [1-9]\d*, Failures: 0, Errors: 0, Skipped: 0\n", output)


def test_the_readme_example_plays_a_game_in_an_outside_project(tmp_path, running):
    (dependency,) = blocks("java", "xml")
    (tmp_path / "pom.xml").write_text(OUTSIDE_POM.format(dependency=dependency))
    (example,) = blocks("java", "java")
    sources = tmp_path / "src/main/java"
    sources.mkdir(parents=True)
    (sources / "Play.java").write_text(example.replace("localhost:50051", running(Replica()).grpc))
    (install,) = blocks("java", "sh")
    with maven_alone():
        shell(install, tmp_path)
    output = shell(RUN, tmp_path, SKYJO_API_KEY=API_KEY)
    assert ranked_players(output) == ["ana", "bot"]
