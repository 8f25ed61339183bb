package skyjo.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.protobuf.Message;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import skyjo.v1.BotLevel;

/** Makes the calls of the shared tests with this client, as tests/clients/bridge.py describes. */
final class Bridge {
  // Gson comes with gRPC.
  private static final Gson JSON = new Gson();
  private static final PrintStream OUTPUT = new PrintStream(System.out, true, UTF_8);
  // Each client, seat and watch, by the id of the command that made it.
  private static final Map<Integer, Object> OBJECTS = new ConcurrentHashMap<>();

  private record Command(
      int id, int target, String method, List<JsonElement> values, Options options) {}

  private record Options(String credential, String ca, boolean tls, boolean session,
      Double timeoutMs, Double attemptTimeoutMs, Listener onReconnecting, Listener onReconnected,
      int level, Integer atVersion) {}

  private record Listener(int listener) {}

  private record Encoded(String type, String bytes) {}

  public static void main(String[] args) {
    var threads = Executors.newCachedThreadPool();
    new BufferedReader(new InputStreamReader(System.in, UTF_8)).lines().forEach(line -> {
      var command = JSON.fromJson(line, Command.class);
      threads.execute(() -> {
        try {
          answer(command.id(), run(command));
        } catch (InvocationTargetException thrown) {
          answer(command.id(), thrown.getCause());
        } catch (IOException | ReflectiveOperationException | RuntimeException thrown) {
          answer(command.id(), thrown);
        }
      });
    });
    System.exit(0);
  }

  private static Object run(Command command) throws IOException, ReflectiveOperationException {
    var options = command.options();
    if (command.target() == 0) {
      return connect(command.values().get(0).getAsString(), options);
    }
    Object target = OBJECTS.get(command.target());
    if (target instanceof Watch<?> watch) {
      if (!command.method().equals("next")) {
        watch.close();
        return null;
      }
      var messages = watch.iterator();
      return messages.hasNext() ? messages.next() : null;
    }

    String name = command.method();
    var values = new ArrayList<Object>();
    for (var value : command.values()) {
      values.add(decode(value));
    }
    if (name.equals("suggest")) {
      values.add(BotLevel.forNumber(options.level()));
    }
    if (options != null && options.atVersion() != null) {
      name += "At";
      values.add(options.atVersion());
    }
    var types = values.stream().map(each -> each instanceof Integer ? int.class : each.getClass());
    var method = target.getClass().getMethod(name, types.toArray(Class<?>[]::new));
    return method.invoke(target, values.toArray());
  }

  private static SkyjoClient connect(String address, Options options) throws IOException {
    var builder = SkyjoClient.builder(address)
        .credential(options.credential()).session(options.session());
    if (options.tls()) {
      builder.tls();
    }
    if (options.ca() != null) {
      var file = Files.writeString(Files.createTempFile("skyjo-test-", ".pem"), options.ca());
      builder.tls(file);
      Files.delete(file);
    }
    if (options.timeoutMs() != null) {
      builder.timeout(duration(options.timeoutMs()));
    }
    if (options.attemptTimeoutMs() != null) {
      builder.attemptTimeout(duration(options.attemptTimeoutMs()));
    }
    if (options.onReconnecting() != null) {
      builder.onReconnecting(failure -> answer(options.onReconnecting().listener(), failure));
    }
    if (options.onReconnected() != null) {
      builder.onReconnected(() -> answer(options.onReconnected().listener(), null));
    }
    return builder.build();
  }

  private static Duration duration(double millis) {
    return millis >= Long.MAX_VALUE ? SkyjoClient.FOREVER : Duration.ofMillis((long) millis);
  }

  /** Returns a message or a string. A null is the empty string. */
  private static Object decode(JsonElement value) throws ReflectiveOperationException {
    if (!value.isJsonObject()) {
      return value.isJsonNull() ? "" : value.getAsString();
    }
    var message = JSON.fromJson(value, Encoded.class);
    var parse = Class.forName(message.type()).getMethod("parseFrom", byte[].class);
    return parse.invoke(null, Base64.getDecoder().decode(message.bytes()));
  }

  private static void answer(int id, Object outcome) {
    Map<String, ?> answer = Map.of("id", id);
    if (outcome instanceof SkyjoException failure) {
      answer = Map.of("id", id, "refused", Map.of(
          "status", failure.status(), "message", withCauses(failure), "reason", failure.reason(),
          "metadata", failure.metadata(), "retryAfterMs", failure.retryAfter().toNanos() / 1e6));
    } else if (outcome instanceof Throwable thrown) {
      answer = Map.of("id", id, "thrown", thrown.toString());
    } else if (outcome instanceof Message message) {
      answer = Map.of("id", id, "value", new Encoded(message.getDescriptorForType().getFullName(),
          Base64.getEncoder().encodeToString(message.toByteArray())));
    } else if (outcome != null) {
      OBJECTS.put(id, outcome);
      answer = Map.of("id", id, "value", Map.of("object", id));
    }
    OUTPUT.println(JSON.toJson(answer));
  }

  /** Java tells what went wrong with a connection in an exception's causes, not in its message. */
  private static String withCauses(Throwable thrown) {
    var cause = thrown.getCause();
    return thrown.getMessage() + (cause == null ? "" : ": " + withCauses(cause));
  }
}
