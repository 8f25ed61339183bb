# Maven and the tests' own JVM both end too soon to gain from the optimising compiler.
QUICK_JVM := -XX:TieredStopAtLevel=1
MAVEN_ENV := MAVEN_OPTS="$$MAVEN_OPTS -Dmaven.repo.local=$(CURDIR)/.tools/maven $(QUICK_JVM) -DargLine=$(QUICK_JVM)"
MAVEN := $(MAVEN_ENV) mvn --batch-mode --no-transfer-progress --file clients/java

.PHONY: generate-java lint-client-java test-client-java
generate: generate-java
test-clients: lint-client-java

generate-java: $(DEV)
	rm -rf clients/java/gen
	$(MAVEN) --quiet protobuf:generate
	$(BIN)/python -c 'from scripts.generate import add_header; add_header("clients/java/gen", "*Grpc.java")'

# Without the classes of an earlier build, the tests compile everything again, and so see every warning.
lint-client-java:
	rm -rf clients/java/target
	$(MAVEN) checkstyle:check

test-client-java: lint-client-java $(PYTHON_CLIENT) ## Lint the Java client, and test it against a real server
	$(PYTEST_CLIENTS) -n 2 tests/clients/test_java.py $(ARGS)
