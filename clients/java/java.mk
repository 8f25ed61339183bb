# Maven and the tests' own JVM both end too soon to gain from the optimising compiler.
QUICK_JVM := -XX:TieredStopAtLevel=1
MAVEN_ENV := MAVEN_OPTS="$$MAVEN_OPTS -Dmaven.repo.local=$(CURDIR)/.tools/maven $(QUICK_JVM) -DargLine=$(QUICK_JVM)"
MAVEN := $(MAVEN_ENV) mvn --batch-mode --no-transfer-progress --file clients/java

.PHONY: generate-java test-client-java
generate: generate-java
test-clients: test-client-java

generate-java:
	rm -rf clients/java/gen
	$(MAVEN) --quiet protobuf:generate

test-client-java: $(DEV) ## Lint the Java client, and test it against a real server
	rm -rf clients/java/target
	$(MAVEN) checkstyle:check
	$(MAVEN_ENV) $(BIN)/pytest -q tests/clients/test_java.py
