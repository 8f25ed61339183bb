apiVersion: v2
name: skyjo
description: A stateless gRPC and REST game server for the card game Skyjo, on a Redis of yours
type: application
version: 1.2.0
appVersion: "1.2.0"
