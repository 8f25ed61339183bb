/** What both entries export. */
export { fromJson, toJson } from "@bufbuild/protobuf";
export type { CallOptions } from "./caller.js";
export type { Client } from "./client.js";
export { SkyjoError, type Status } from "./errors.js";
export * from "./gen/skyjo/v1/event_pb.js";
export * from "./gen/skyjo/v1/game_pb.js";
export * from "./gen/skyjo/v1/game_service_pb.js";
export type { SeatHandle } from "./seat.js";
export type { ClientOptions } from "./transport.js";
