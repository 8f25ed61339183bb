// The player that tests/deploy/players.py describes.
package main

import (
	"bufio"
	"context"
	"fmt"
	"log"
	"os"

	"google.golang.org/grpc/status"

	"example.com/skyjo"
	skyjov1 "example.com/skyjo/gen/skyjo/v1"
)

func main() {
	ctx := context.Background()
	options := []skyjo.Option{
		skyjo.WithTimeout(skyjo.Forever),
		skyjo.WithOnReconnecting(func(err error) { fmt.Println("reconnecting", status.Code(err)) }),
		skyjo.WithOnReconnected(func() { fmt.Println("reconnected") }),
	}
	if os.Args[len(os.Args)-1] == "--session" {
		options = append(options, skyjo.WithSession())
	}
	client, err := skyjo.NewClient(os.Args[1], os.Getenv("SKYJO_API_KEY"), options...)
	check(err)

	go func() {
		request := &skyjov1.WatchGameRequest{GameId: os.Args[2], AfterVersion: new(int32(0))}
		for update, err := range client.WatchGame(ctx, request) {
			check(err)
			for _, event := range update.Events {
				fmt.Println("event", event.Version)
			}
		}
	}()
	go func() {
		for result, err := range client.WatchResults(ctx, nil) {
			check(err)
			fmt.Println("result", result.Game.GameId)
		}
	}()
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		moved, err := client.Seat(lines.Text(), "ana").Move(ctx, &skyjov1.Move{Kind: &skyjov1.Move_Reveal{}})
		check(err)
		fmt.Println("moved", moved.Game.Version)
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
