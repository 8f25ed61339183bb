package skyjo.client;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A test that runs without a session and with one. */
@Retention(RetentionPolicy.RUNTIME)
@ParameterizedTest(name = "session={0}")
@ValueSource(booleans = {false, true})
@interface BothWays {}
