import skyjo.client.SkyjoClient;
import skyjo.v1.Event;

/** Plays Ana's seat with a release's Java client, as tests/upgrade/test_clients.py describes. */
public class PlaySeat {
  public static void main(String[] args) {
    try (var client = SkyjoClient.builder(args[0]).credential(System.getenv("SKYJO_API_KEY")).build()) {
      var ana = client.seat(args[1], "ana");
      for (var update : ana.watch()) {
        for (var event : update.getEventsList()) {
          if (event.getKindCase() == Event.KindCase.KIND_NOT_SET) {
            System.out.println("unknown " + event.getVersion());
          }
        }
        var moves = update.getGame().getLegalMovesList();
        if (!moves.isEmpty()) {
          ana.move(moves.get(moves.size() - 1));
        }
      }
    }
  }
}
