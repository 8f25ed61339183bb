// Plays Ana's seat with a release's Go client, as tests/upgrade/test_clients.py describes.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"example.com/skyjo"
)

func main() {
	ctx := context.Background()
	client, err := skyjo.NewClient(os.Args[1], os.Getenv("SKYJO_API_KEY"))
	check(err)
	ana := client.Seat(os.Args[2], "ana")
	for update, err := range ana.Watch(ctx) {
		check(err)
		for _, event := range update.Events {
			if event.Kind == nil {
				fmt.Println("unknown", event.Version)
			}
		}
		if moves := update.GetGame().GetLegalMoves(); len(moves) > 0 {
			_, err := ana.Move(ctx, moves[len(moves)-1])
			check(err)
		}
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
