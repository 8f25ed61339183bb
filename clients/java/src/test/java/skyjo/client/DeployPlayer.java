package skyjo.client;

import java.util.Scanner;
import skyjo.v1.Move;
import skyjo.v1.WatchGameRequest;
import skyjo.v1.WatchResultsRequest;

/** The player that tests/deploy/players.py describes. */
final class DeployPlayer {
  public static void main(String[] args) {
    var client = SkyjoClient.builder(args[0])
        .credential(System.getenv("SKYJO_API_KEY"))
        .session(args[args.length - 1].equals("--session"))
        .timeout(SkyjoClient.FOREVER)
        .onReconnecting(failure -> System.out.println("reconnecting " + failure.status()))
        .onReconnected(() -> System.out.println("reconnected"))
        .build();

    new Thread(() -> {
      var request = WatchGameRequest.newBuilder().setGameId(args[1]).setAfterVersion(0).build();
      for (var update : client.watchGame(request)) {
        update.getEventsList().forEach(event -> System.out.println("event " + event.getVersion()));
      }
    }).start();
    new Thread(() -> {
      for (var result : client.watchResults(WatchResultsRequest.getDefaultInstance())) {
        System.out.println("result " + result.getGame().getGameId());
      }
    }).start();
    for (var lines = new Scanner(System.in); lines.hasNextLine(); ) {
      var moved = client.seat(lines.nextLine(), "ana").move(Move.newBuilder().setReveal(0).build());
      System.out.println("moved " + moved.getGame().getVersion());
    }
    System.exit(0);
  }
}
