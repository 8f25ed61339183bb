package skyjo.v1;

import static io.grpc.MethodDescriptor.generateFullMethodName;

/**
 * <pre>
 * Callers send `authorization: Bearer &lt;credential&gt;`, with one of:
 *   - an API key: the host. It manages games and acts or looks as any player_id.
 *   - a seat token: one player of one game. player_id may then be left out.
 *   - a spectator token: the public view of one game.
 * Every error carries a google.rpc.ErrorInfo with domain "skyjo" and a stable reason.
 * </pre>
 */
@io.grpc.stub.annotations.GrpcGenerated
public final class GameServiceGrpc {

  private GameServiceGrpc() {}

  public static final java.lang.String SERVICE_NAME = "skyjo.v1.GameService";

  // Static method descriptors that strictly reflect the proto.
  private static volatile io.grpc.MethodDescriptor<skyjo.v1.CreateGameRequest,
      skyjo.v1.CreateGameResponse> getCreateGameMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "CreateGame",
      requestType = skyjo.v1.CreateGameRequest.class,
      responseType = skyjo.v1.CreateGameResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<skyjo.v1.CreateGameRequest,
      skyjo.v1.CreateGameResponse> getCreateGameMethod() {
    io.grpc.MethodDescriptor<skyjo.v1.CreateGameRequest, skyjo.v1.CreateGameResponse> getCreateGameMethod;
    if ((getCreateGameMethod = GameServiceGrpc.getCreateGameMethod) == null) {
      synchronized (GameServiceGrpc.class) {
        if ((getCreateGameMethod = GameServiceGrpc.getCreateGameMethod) == null) {
          GameServiceGrpc.getCreateGameMethod = getCreateGameMethod =
              io.grpc.MethodDescriptor.<skyjo.v1.CreateGameRequest, skyjo.v1.CreateGameResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "CreateGame"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  skyjo.v1.CreateGameRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  skyjo.v1.CreateGameResponse.getDefaultInstance()))
              .setSchemaDescriptor(new GameServiceMethodDescriptorSupplier("CreateGame"))
              .build();
        }
      }
    }
    return getCreateGameMethod;
  }

  private static volatile io.grpc.MethodDescriptor<skyjo.v1.GetGameRequest,
      skyjo.v1.GetGameResponse> getGetGameMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "GetGame",
      requestType = skyjo.v1.GetGameRequest.class,
      responseType = skyjo.v1.GetGameResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<skyjo.v1.GetGameRequest,
      skyjo.v1.GetGameResponse> getGetGameMethod() {
    io.grpc.MethodDescriptor<skyjo.v1.GetGameRequest, skyjo.v1.GetGameResponse> getGetGameMethod;
    if ((getGetGameMethod = GameServiceGrpc.getGetGameMethod) == null) {
      synchronized (GameServiceGrpc.class) {
        if ((getGetGameMethod = GameServiceGrpc.getGetGameMethod) == null) {
          GameServiceGrpc.getGetGameMethod = getGetGameMethod =
              io.grpc.MethodDescriptor.<skyjo.v1.GetGameRequest, skyjo.v1.GetGameResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "GetGame"))
              .setSafe(true)
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  skyjo.v1.GetGameRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  skyjo.v1.GetGameResponse.getDefaultInstance()))
              .setSchemaDescriptor(new GameServiceMethodDescriptorSupplier("GetGame"))
              .build();
        }
      }
    }
    return getGetGameMethod;
  }

  private static volatile io.grpc.MethodDescriptor<skyjo.v1.MakeMoveRequest,
      skyjo.v1.MakeMoveResponse> getMakeMoveMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "MakeMove",
      requestType = skyjo.v1.MakeMoveRequest.class,
      responseType = skyjo.v1.MakeMoveResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<skyjo.v1.MakeMoveRequest,
      skyjo.v1.MakeMoveResponse> getMakeMoveMethod() {
    io.grpc.MethodDescriptor<skyjo.v1.MakeMoveRequest, skyjo.v1.MakeMoveResponse> getMakeMoveMethod;
    if ((getMakeMoveMethod = GameServiceGrpc.getMakeMoveMethod) == null) {
      synchronized (GameServiceGrpc.class) {
        if ((getMakeMoveMethod = GameServiceGrpc.getMakeMoveMethod) == null) {
          GameServiceGrpc.getMakeMoveMethod = getMakeMoveMethod =
              io.grpc.MethodDescriptor.<skyjo.v1.MakeMoveRequest, skyjo.v1.MakeMoveResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "MakeMove"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  skyjo.v1.MakeMoveRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  skyjo.v1.MakeMoveResponse.getDefaultInstance()))
              .setSchemaDescriptor(new GameServiceMethodDescriptorSupplier("MakeMove"))
              .build();
        }
      }
    }
    return getMakeMoveMethod;
  }

  private static volatile io.grpc.MethodDescriptor<skyjo.v1.WatchGameRequest,
      skyjo.v1.WatchGameResponse> getWatchGameMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "WatchGame",
      requestType = skyjo.v1.WatchGameRequest.class,
      responseType = skyjo.v1.WatchGameResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.SERVER_STREAMING)
  public static io.grpc.MethodDescriptor<skyjo.v1.WatchGameRequest,
      skyjo.v1.WatchGameResponse> getWatchGameMethod() {
    io.grpc.MethodDescriptor<skyjo.v1.WatchGameRequest, skyjo.v1.WatchGameResponse> getWatchGameMethod;
    if ((getWatchGameMethod = GameServiceGrpc.getWatchGameMethod) == null) {
      synchronized (GameServiceGrpc.class) {
        if ((getWatchGameMethod = GameServiceGrpc.getWatchGameMethod) == null) {
          GameServiceGrpc.getWatchGameMethod = getWatchGameMethod =
              io.grpc.MethodDescriptor.<skyjo.v1.WatchGameRequest, skyjo.v1.WatchGameResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.SERVER_STREAMING)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "WatchGame"))
              .setSafe(true)
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  skyjo.v1.WatchGameRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  skyjo.v1.WatchGameResponse.getDefaultInstance()))
              .setSchemaDescriptor(new GameServiceMethodDescriptorSupplier("WatchGame"))
              .build();
        }
      }
    }
    return getWatchGameMethod;
  }

  private static volatile io.grpc.MethodDescriptor<skyjo.v1.ListEventsRequest,
      skyjo.v1.ListEventsResponse> getListEventsMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "ListEvents",
      requestType = skyjo.v1.ListEventsRequest.class,
      responseType = skyjo.v1.ListEventsResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<skyjo.v1.ListEventsRequest,
      skyjo.v1.ListEventsResponse> getListEventsMethod() {
    io.grpc.MethodDescriptor<skyjo.v1.ListEventsRequest, skyjo.v1.ListEventsResponse> getListEventsMethod;
    if ((getListEventsMethod = GameServiceGrpc.getListEventsMethod) == null) {
      synchronized (GameServiceGrpc.class) {
        if ((getListEventsMethod = GameServiceGrpc.getListEventsMethod) == null) {
          GameServiceGrpc.getListEventsMethod = getListEventsMethod =
              io.grpc.MethodDescriptor.<skyjo.v1.ListEventsRequest, skyjo.v1.ListEventsResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "ListEvents"))
              .setSafe(true)
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  skyjo.v1.ListEventsRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  skyjo.v1.ListEventsResponse.getDefaultInstance()))
              .setSchemaDescriptor(new GameServiceMethodDescriptorSupplier("ListEvents"))
              .build();
        }
      }
    }
    return getListEventsMethod;
  }

  private static volatile io.grpc.MethodDescriptor<skyjo.v1.SuggestMoveRequest,
      skyjo.v1.SuggestMoveResponse> getSuggestMoveMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "SuggestMove",
      requestType = skyjo.v1.SuggestMoveRequest.class,
      responseType = skyjo.v1.SuggestMoveResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<skyjo.v1.SuggestMoveRequest,
      skyjo.v1.SuggestMoveResponse> getSuggestMoveMethod() {
    io.grpc.MethodDescriptor<skyjo.v1.SuggestMoveRequest, skyjo.v1.SuggestMoveResponse> getSuggestMoveMethod;
    if ((getSuggestMoveMethod = GameServiceGrpc.getSuggestMoveMethod) == null) {
      synchronized (GameServiceGrpc.class) {
        if ((getSuggestMoveMethod = GameServiceGrpc.getSuggestMoveMethod) == null) {
          GameServiceGrpc.getSuggestMoveMethod = getSuggestMoveMethod =
              io.grpc.MethodDescriptor.<skyjo.v1.SuggestMoveRequest, skyjo.v1.SuggestMoveResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "SuggestMove"))
              .setSafe(true)
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  skyjo.v1.SuggestMoveRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  skyjo.v1.SuggestMoveResponse.getDefaultInstance()))
              .setSchemaDescriptor(new GameServiceMethodDescriptorSupplier("SuggestMove"))
              .build();
        }
      }
    }
    return getSuggestMoveMethod;
  }

  private static volatile io.grpc.MethodDescriptor<skyjo.v1.LeaveGameRequest,
      skyjo.v1.LeaveGameResponse> getLeaveGameMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "LeaveGame",
      requestType = skyjo.v1.LeaveGameRequest.class,
      responseType = skyjo.v1.LeaveGameResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<skyjo.v1.LeaveGameRequest,
      skyjo.v1.LeaveGameResponse> getLeaveGameMethod() {
    io.grpc.MethodDescriptor<skyjo.v1.LeaveGameRequest, skyjo.v1.LeaveGameResponse> getLeaveGameMethod;
    if ((getLeaveGameMethod = GameServiceGrpc.getLeaveGameMethod) == null) {
      synchronized (GameServiceGrpc.class) {
        if ((getLeaveGameMethod = GameServiceGrpc.getLeaveGameMethod) == null) {
          GameServiceGrpc.getLeaveGameMethod = getLeaveGameMethod =
              io.grpc.MethodDescriptor.<skyjo.v1.LeaveGameRequest, skyjo.v1.LeaveGameResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "LeaveGame"))
              .setIdempotent(true)
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  skyjo.v1.LeaveGameRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  skyjo.v1.LeaveGameResponse.getDefaultInstance()))
              .setSchemaDescriptor(new GameServiceMethodDescriptorSupplier("LeaveGame"))
              .build();
        }
      }
    }
    return getLeaveGameMethod;
  }

  private static volatile io.grpc.MethodDescriptor<skyjo.v1.SetAwayRequest,
      skyjo.v1.SetAwayResponse> getSetAwayMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "SetAway",
      requestType = skyjo.v1.SetAwayRequest.class,
      responseType = skyjo.v1.SetAwayResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<skyjo.v1.SetAwayRequest,
      skyjo.v1.SetAwayResponse> getSetAwayMethod() {
    io.grpc.MethodDescriptor<skyjo.v1.SetAwayRequest, skyjo.v1.SetAwayResponse> getSetAwayMethod;
    if ((getSetAwayMethod = GameServiceGrpc.getSetAwayMethod) == null) {
      synchronized (GameServiceGrpc.class) {
        if ((getSetAwayMethod = GameServiceGrpc.getSetAwayMethod) == null) {
          GameServiceGrpc.getSetAwayMethod = getSetAwayMethod =
              io.grpc.MethodDescriptor.<skyjo.v1.SetAwayRequest, skyjo.v1.SetAwayResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "SetAway"))
              .setIdempotent(true)
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  skyjo.v1.SetAwayRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  skyjo.v1.SetAwayResponse.getDefaultInstance()))
              .setSchemaDescriptor(new GameServiceMethodDescriptorSupplier("SetAway"))
              .build();
        }
      }
    }
    return getSetAwayMethod;
  }

  private static volatile io.grpc.MethodDescriptor<skyjo.v1.SetPausedRequest,
      skyjo.v1.SetPausedResponse> getSetPausedMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "SetPaused",
      requestType = skyjo.v1.SetPausedRequest.class,
      responseType = skyjo.v1.SetPausedResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<skyjo.v1.SetPausedRequest,
      skyjo.v1.SetPausedResponse> getSetPausedMethod() {
    io.grpc.MethodDescriptor<skyjo.v1.SetPausedRequest, skyjo.v1.SetPausedResponse> getSetPausedMethod;
    if ((getSetPausedMethod = GameServiceGrpc.getSetPausedMethod) == null) {
      synchronized (GameServiceGrpc.class) {
        if ((getSetPausedMethod = GameServiceGrpc.getSetPausedMethod) == null) {
          GameServiceGrpc.getSetPausedMethod = getSetPausedMethod =
              io.grpc.MethodDescriptor.<skyjo.v1.SetPausedRequest, skyjo.v1.SetPausedResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "SetPaused"))
              .setIdempotent(true)
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  skyjo.v1.SetPausedRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  skyjo.v1.SetPausedResponse.getDefaultInstance()))
              .setSchemaDescriptor(new GameServiceMethodDescriptorSupplier("SetPaused"))
              .build();
        }
      }
    }
    return getSetPausedMethod;
  }

  private static volatile io.grpc.MethodDescriptor<skyjo.v1.AbortGameRequest,
      skyjo.v1.AbortGameResponse> getAbortGameMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "AbortGame",
      requestType = skyjo.v1.AbortGameRequest.class,
      responseType = skyjo.v1.AbortGameResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<skyjo.v1.AbortGameRequest,
      skyjo.v1.AbortGameResponse> getAbortGameMethod() {
    io.grpc.MethodDescriptor<skyjo.v1.AbortGameRequest, skyjo.v1.AbortGameResponse> getAbortGameMethod;
    if ((getAbortGameMethod = GameServiceGrpc.getAbortGameMethod) == null) {
      synchronized (GameServiceGrpc.class) {
        if ((getAbortGameMethod = GameServiceGrpc.getAbortGameMethod) == null) {
          GameServiceGrpc.getAbortGameMethod = getAbortGameMethod =
              io.grpc.MethodDescriptor.<skyjo.v1.AbortGameRequest, skyjo.v1.AbortGameResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "AbortGame"))
              .setIdempotent(true)
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  skyjo.v1.AbortGameRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  skyjo.v1.AbortGameResponse.getDefaultInstance()))
              .setSchemaDescriptor(new GameServiceMethodDescriptorSupplier("AbortGame"))
              .build();
        }
      }
    }
    return getAbortGameMethod;
  }

  private static volatile io.grpc.MethodDescriptor<skyjo.v1.DeleteGameRequest,
      skyjo.v1.DeleteGameResponse> getDeleteGameMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "DeleteGame",
      requestType = skyjo.v1.DeleteGameRequest.class,
      responseType = skyjo.v1.DeleteGameResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<skyjo.v1.DeleteGameRequest,
      skyjo.v1.DeleteGameResponse> getDeleteGameMethod() {
    io.grpc.MethodDescriptor<skyjo.v1.DeleteGameRequest, skyjo.v1.DeleteGameResponse> getDeleteGameMethod;
    if ((getDeleteGameMethod = GameServiceGrpc.getDeleteGameMethod) == null) {
      synchronized (GameServiceGrpc.class) {
        if ((getDeleteGameMethod = GameServiceGrpc.getDeleteGameMethod) == null) {
          GameServiceGrpc.getDeleteGameMethod = getDeleteGameMethod =
              io.grpc.MethodDescriptor.<skyjo.v1.DeleteGameRequest, skyjo.v1.DeleteGameResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "DeleteGame"))
              .setIdempotent(true)
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  skyjo.v1.DeleteGameRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  skyjo.v1.DeleteGameResponse.getDefaultInstance()))
              .setSchemaDescriptor(new GameServiceMethodDescriptorSupplier("DeleteGame"))
              .build();
        }
      }
    }
    return getDeleteGameMethod;
  }

  private static volatile io.grpc.MethodDescriptor<skyjo.v1.ListGamesRequest,
      skyjo.v1.ListGamesResponse> getListGamesMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "ListGames",
      requestType = skyjo.v1.ListGamesRequest.class,
      responseType = skyjo.v1.ListGamesResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<skyjo.v1.ListGamesRequest,
      skyjo.v1.ListGamesResponse> getListGamesMethod() {
    io.grpc.MethodDescriptor<skyjo.v1.ListGamesRequest, skyjo.v1.ListGamesResponse> getListGamesMethod;
    if ((getListGamesMethod = GameServiceGrpc.getListGamesMethod) == null) {
      synchronized (GameServiceGrpc.class) {
        if ((getListGamesMethod = GameServiceGrpc.getListGamesMethod) == null) {
          GameServiceGrpc.getListGamesMethod = getListGamesMethod =
              io.grpc.MethodDescriptor.<skyjo.v1.ListGamesRequest, skyjo.v1.ListGamesResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "ListGames"))
              .setSafe(true)
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  skyjo.v1.ListGamesRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  skyjo.v1.ListGamesResponse.getDefaultInstance()))
              .setSchemaDescriptor(new GameServiceMethodDescriptorSupplier("ListGames"))
              .build();
        }
      }
    }
    return getListGamesMethod;
  }

  private static volatile io.grpc.MethodDescriptor<skyjo.v1.IssueTokenRequest,
      skyjo.v1.IssueTokenResponse> getIssueTokenMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "IssueToken",
      requestType = skyjo.v1.IssueTokenRequest.class,
      responseType = skyjo.v1.IssueTokenResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<skyjo.v1.IssueTokenRequest,
      skyjo.v1.IssueTokenResponse> getIssueTokenMethod() {
    io.grpc.MethodDescriptor<skyjo.v1.IssueTokenRequest, skyjo.v1.IssueTokenResponse> getIssueTokenMethod;
    if ((getIssueTokenMethod = GameServiceGrpc.getIssueTokenMethod) == null) {
      synchronized (GameServiceGrpc.class) {
        if ((getIssueTokenMethod = GameServiceGrpc.getIssueTokenMethod) == null) {
          GameServiceGrpc.getIssueTokenMethod = getIssueTokenMethod =
              io.grpc.MethodDescriptor.<skyjo.v1.IssueTokenRequest, skyjo.v1.IssueTokenResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "IssueToken"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  skyjo.v1.IssueTokenRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  skyjo.v1.IssueTokenResponse.getDefaultInstance()))
              .setSchemaDescriptor(new GameServiceMethodDescriptorSupplier("IssueToken"))
              .build();
        }
      }
    }
    return getIssueTokenMethod;
  }

  private static volatile io.grpc.MethodDescriptor<skyjo.v1.GetRecordRequest,
      skyjo.v1.GetRecordResponse> getGetRecordMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "GetRecord",
      requestType = skyjo.v1.GetRecordRequest.class,
      responseType = skyjo.v1.GetRecordResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<skyjo.v1.GetRecordRequest,
      skyjo.v1.GetRecordResponse> getGetRecordMethod() {
    io.grpc.MethodDescriptor<skyjo.v1.GetRecordRequest, skyjo.v1.GetRecordResponse> getGetRecordMethod;
    if ((getGetRecordMethod = GameServiceGrpc.getGetRecordMethod) == null) {
      synchronized (GameServiceGrpc.class) {
        if ((getGetRecordMethod = GameServiceGrpc.getGetRecordMethod) == null) {
          GameServiceGrpc.getGetRecordMethod = getGetRecordMethod =
              io.grpc.MethodDescriptor.<skyjo.v1.GetRecordRequest, skyjo.v1.GetRecordResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "GetRecord"))
              .setSafe(true)
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  skyjo.v1.GetRecordRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  skyjo.v1.GetRecordResponse.getDefaultInstance()))
              .setSchemaDescriptor(new GameServiceMethodDescriptorSupplier("GetRecord"))
              .build();
        }
      }
    }
    return getGetRecordMethod;
  }

  private static volatile io.grpc.MethodDescriptor<skyjo.v1.WatchResultsRequest,
      skyjo.v1.WatchResultsResponse> getWatchResultsMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "WatchResults",
      requestType = skyjo.v1.WatchResultsRequest.class,
      responseType = skyjo.v1.WatchResultsResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.SERVER_STREAMING)
  public static io.grpc.MethodDescriptor<skyjo.v1.WatchResultsRequest,
      skyjo.v1.WatchResultsResponse> getWatchResultsMethod() {
    io.grpc.MethodDescriptor<skyjo.v1.WatchResultsRequest, skyjo.v1.WatchResultsResponse> getWatchResultsMethod;
    if ((getWatchResultsMethod = GameServiceGrpc.getWatchResultsMethod) == null) {
      synchronized (GameServiceGrpc.class) {
        if ((getWatchResultsMethod = GameServiceGrpc.getWatchResultsMethod) == null) {
          GameServiceGrpc.getWatchResultsMethod = getWatchResultsMethod =
              io.grpc.MethodDescriptor.<skyjo.v1.WatchResultsRequest, skyjo.v1.WatchResultsResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.SERVER_STREAMING)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "WatchResults"))
              .setSafe(true)
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  skyjo.v1.WatchResultsRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  skyjo.v1.WatchResultsResponse.getDefaultInstance()))
              .setSchemaDescriptor(new GameServiceMethodDescriptorSupplier("WatchResults"))
              .build();
        }
      }
    }
    return getWatchResultsMethod;
  }

  private static volatile io.grpc.MethodDescriptor<skyjo.v1.ListResultsRequest,
      skyjo.v1.ListResultsResponse> getListResultsMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "ListResults",
      requestType = skyjo.v1.ListResultsRequest.class,
      responseType = skyjo.v1.ListResultsResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<skyjo.v1.ListResultsRequest,
      skyjo.v1.ListResultsResponse> getListResultsMethod() {
    io.grpc.MethodDescriptor<skyjo.v1.ListResultsRequest, skyjo.v1.ListResultsResponse> getListResultsMethod;
    if ((getListResultsMethod = GameServiceGrpc.getListResultsMethod) == null) {
      synchronized (GameServiceGrpc.class) {
        if ((getListResultsMethod = GameServiceGrpc.getListResultsMethod) == null) {
          GameServiceGrpc.getListResultsMethod = getListResultsMethod =
              io.grpc.MethodDescriptor.<skyjo.v1.ListResultsRequest, skyjo.v1.ListResultsResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "ListResults"))
              .setSafe(true)
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  skyjo.v1.ListResultsRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  skyjo.v1.ListResultsResponse.getDefaultInstance()))
              .setSchemaDescriptor(new GameServiceMethodDescriptorSupplier("ListResults"))
              .build();
        }
      }
    }
    return getListResultsMethod;
  }

  private static volatile io.grpc.MethodDescriptor<skyjo.v1.WatchTurnsRequest,
      skyjo.v1.WatchTurnsResponse> getWatchTurnsMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "WatchTurns",
      requestType = skyjo.v1.WatchTurnsRequest.class,
      responseType = skyjo.v1.WatchTurnsResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.SERVER_STREAMING)
  public static io.grpc.MethodDescriptor<skyjo.v1.WatchTurnsRequest,
      skyjo.v1.WatchTurnsResponse> getWatchTurnsMethod() {
    io.grpc.MethodDescriptor<skyjo.v1.WatchTurnsRequest, skyjo.v1.WatchTurnsResponse> getWatchTurnsMethod;
    if ((getWatchTurnsMethod = GameServiceGrpc.getWatchTurnsMethod) == null) {
      synchronized (GameServiceGrpc.class) {
        if ((getWatchTurnsMethod = GameServiceGrpc.getWatchTurnsMethod) == null) {
          GameServiceGrpc.getWatchTurnsMethod = getWatchTurnsMethod =
              io.grpc.MethodDescriptor.<skyjo.v1.WatchTurnsRequest, skyjo.v1.WatchTurnsResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.SERVER_STREAMING)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "WatchTurns"))
              .setSafe(true)
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  skyjo.v1.WatchTurnsRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  skyjo.v1.WatchTurnsResponse.getDefaultInstance()))
              .setSchemaDescriptor(new GameServiceMethodDescriptorSupplier("WatchTurns"))
              .build();
        }
      }
    }
    return getWatchTurnsMethod;
  }

  private static volatile io.grpc.MethodDescriptor<skyjo.v1.ListTurnsRequest,
      skyjo.v1.ListTurnsResponse> getListTurnsMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "ListTurns",
      requestType = skyjo.v1.ListTurnsRequest.class,
      responseType = skyjo.v1.ListTurnsResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<skyjo.v1.ListTurnsRequest,
      skyjo.v1.ListTurnsResponse> getListTurnsMethod() {
    io.grpc.MethodDescriptor<skyjo.v1.ListTurnsRequest, skyjo.v1.ListTurnsResponse> getListTurnsMethod;
    if ((getListTurnsMethod = GameServiceGrpc.getListTurnsMethod) == null) {
      synchronized (GameServiceGrpc.class) {
        if ((getListTurnsMethod = GameServiceGrpc.getListTurnsMethod) == null) {
          GameServiceGrpc.getListTurnsMethod = getListTurnsMethod =
              io.grpc.MethodDescriptor.<skyjo.v1.ListTurnsRequest, skyjo.v1.ListTurnsResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "ListTurns"))
              .setSafe(true)
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  skyjo.v1.ListTurnsRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  skyjo.v1.ListTurnsResponse.getDefaultInstance()))
              .setSchemaDescriptor(new GameServiceMethodDescriptorSupplier("ListTurns"))
              .build();
        }
      }
    }
    return getListTurnsMethod;
  }

  /**
   * Creates a new async stub that supports all call types for the service
   */
  public static GameServiceStub newStub(io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<GameServiceStub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<GameServiceStub>() {
        @java.lang.Override
        public GameServiceStub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new GameServiceStub(channel, callOptions);
        }
      };
    return GameServiceStub.newStub(factory, channel);
  }

  /**
   * Creates a new blocking-style stub that supports all types of calls on the service
   */
  public static GameServiceBlockingV2Stub newBlockingV2Stub(
      io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<GameServiceBlockingV2Stub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<GameServiceBlockingV2Stub>() {
        @java.lang.Override
        public GameServiceBlockingV2Stub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new GameServiceBlockingV2Stub(channel, callOptions);
        }
      };
    return GameServiceBlockingV2Stub.newStub(factory, channel);
  }

  /**
   * Creates a new blocking-style stub that supports unary and streaming output calls on the service
   */
  public static GameServiceBlockingStub newBlockingStub(
      io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<GameServiceBlockingStub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<GameServiceBlockingStub>() {
        @java.lang.Override
        public GameServiceBlockingStub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new GameServiceBlockingStub(channel, callOptions);
        }
      };
    return GameServiceBlockingStub.newStub(factory, channel);
  }

  /**
   * Creates a new ListenableFuture-style stub that supports unary calls on the service
   */
  public static GameServiceFutureStub newFutureStub(
      io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<GameServiceFutureStub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<GameServiceFutureStub>() {
        @java.lang.Override
        public GameServiceFutureStub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new GameServiceFutureStub(channel, callOptions);
        }
      };
    return GameServiceFutureStub.newStub(factory, channel);
  }

  /**
   * <pre>
   * Callers send `authorization: Bearer &lt;credential&gt;`, with one of:
   *   - an API key: the host. It manages games and acts or looks as any player_id.
   *   - a seat token: one player of one game. player_id may then be left out.
   *   - a spectator token: the public view of one game.
   * Every error carries a google.rpc.ErrorInfo with domain "skyjo" and a stable reason.
   * </pre>
   */
  public interface AsyncService {

    /**
     * <pre>
     * Deals a new game. Host only.
     * </pre>
     */
    default void createGame(skyjo.v1.CreateGameRequest request,
        io.grpc.stub.StreamObserver<skyjo.v1.CreateGameResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getCreateGameMethod(), responseObserver);
    }

    /**
     * <pre>
     * Returns the table as one player, or the public, sees it.
     * </pre>
     */
    default void getGame(skyjo.v1.GetGameRequest request,
        io.grpc.stub.StreamObserver<skyjo.v1.GetGameResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getGetGameMethod(), responseObserver);
    }

    /**
     * <pre>
     * Checks one move and applies it, wholly or not at all.
     * </pre>
     */
    default void makeMove(skyjo.v1.MakeMoveRequest request,
        io.grpc.stub.StreamObserver<skyjo.v1.MakeMoveResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getMakeMoveMethod(), responseObserver);
    }

    /**
     * <pre>
     * Follows a game until it is over. Over HTTP this is a stream of server-sent events.
     * </pre>
     */
    default void watchGame(skyjo.v1.WatchGameRequest request,
        io.grpc.stub.StreamObserver<skyjo.v1.WatchGameResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getWatchGameMethod(), responseObserver);
    }

    /**
     * <pre>
     * Returns a game's history, oldest first.
     * </pre>
     */
    default void listEvents(skyjo.v1.ListEventsRequest request,
        io.grpc.stub.StreamObserver<skyjo.v1.ListEventsResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getListEventsMethod(), responseObserver);
    }

    /**
     * <pre>
     * Returns the move that a bot would make in a player's place.
     * </pre>
     */
    default void suggestMove(skyjo.v1.SuggestMoveRequest request,
        io.grpc.stub.StreamObserver<skyjo.v1.SuggestMoveResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getSuggestMoveMethod(), responseObserver);
    }

    /**
     * <pre>
     * Gives up a seat for good. A bot plays it on, so that the others can finish.
     * </pre>
     */
    default void leaveGame(skyjo.v1.LeaveGameRequest request,
        io.grpc.stub.StreamObserver<skyjo.v1.LeaveGameResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getLeaveGameMethod(), responseObserver);
    }

    /**
     * <pre>
     * Lets a bot stand in for a player, or takes the seat back from it.
     * </pre>
     */
    default void setAway(skyjo.v1.SetAwayRequest request,
        io.grpc.stub.StreamObserver<skyjo.v1.SetAwayResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getSetAwayMethod(), responseObserver);
    }

    /**
     * <pre>
     * Pauses a game, or lets it go on. Host only.
     * </pre>
     */
    default void setPaused(skyjo.v1.SetPausedRequest request,
        io.grpc.stub.StreamObserver<skyjo.v1.SetPausedResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getSetPausedMethod(), responseObserver);
    }

    /**
     * <pre>
     * Ends a game with no winner. Host only.
     * </pre>
     */
    default void abortGame(skyjo.v1.AbortGameRequest request,
        io.grpc.stub.StreamObserver<skyjo.v1.AbortGameResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getAbortGameMethod(), responseObserver);
    }

    /**
     * <pre>
     * Removes a game and its history, after aborting it if it is running. Its result stays in the feed. Host only.
     * </pre>
     */
    default void deleteGame(skyjo.v1.DeleteGameRequest request,
        io.grpc.stub.StreamObserver<skyjo.v1.DeleteGameResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getDeleteGameMethod(), responseObserver);
    }

    /**
     * <pre>
     * Lists the games in progress, in no set order. Host only.
     * </pre>
     */
    default void listGames(skyjo.v1.ListGamesRequest request,
        io.grpc.stub.StreamObserver<skyjo.v1.ListGamesResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getListGamesMethod(), responseObserver);
    }

    /**
     * <pre>
     * Returns a game's tokens again, or replaces one. Host only.
     * </pre>
     */
    default void issueToken(skyjo.v1.IssueTokenRequest request,
        io.grpc.stub.StreamObserver<skyjo.v1.IssueTokenResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getIssueTokenMethod(), responseObserver);
    }

    /**
     * <pre>
     * Returns all that is needed to replay and check a game that is over.
     * </pre>
     */
    default void getRecord(skyjo.v1.GetRecordRequest request,
        io.grpc.stub.StreamObserver<skyjo.v1.GetRecordResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getGetRecordMethod(), responseObserver);
    }

    /**
     * <pre>
     * Follows the end of every game, for ratings and archives. Host only.
     * </pre>
     */
    default void watchResults(skyjo.v1.WatchResultsRequest request,
        io.grpc.stub.StreamObserver<skyjo.v1.WatchResultsResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getWatchResultsMethod(), responseObserver);
    }

    /**
     * <pre>
     * Returns a page of the same results at once, for a backend that holds no stream. Host only.
     * </pre>
     */
    default void listResults(skyjo.v1.ListResultsRequest request,
        io.grpc.stub.StreamObserver<skyjo.v1.ListResultsResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getListResultsMethod(), responseObserver);
    }

    /**
     * <pre>
     * Follows who is being waited for, in every game that has notify_after. Host only.
     * </pre>
     */
    default void watchTurns(skyjo.v1.WatchTurnsRequest request,
        io.grpc.stub.StreamObserver<skyjo.v1.WatchTurnsResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getWatchTurnsMethod(), responseObserver);
    }

    /**
     * <pre>
     * Returns a page of the same turns at once. Host only.
     * </pre>
     */
    default void listTurns(skyjo.v1.ListTurnsRequest request,
        io.grpc.stub.StreamObserver<skyjo.v1.ListTurnsResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getListTurnsMethod(), responseObserver);
    }
  }

  /**
   * Base class for the server implementation of the service GameService.
   * <pre>
   * Callers send `authorization: Bearer &lt;credential&gt;`, with one of:
   *   - an API key: the host. It manages games and acts or looks as any player_id.
   *   - a seat token: one player of one game. player_id may then be left out.
   *   - a spectator token: the public view of one game.
   * Every error carries a google.rpc.ErrorInfo with domain "skyjo" and a stable reason.
   * </pre>
   */
  public static abstract class GameServiceImplBase
      implements io.grpc.BindableService, AsyncService {

    @java.lang.Override public final io.grpc.ServerServiceDefinition bindService() {
      return GameServiceGrpc.bindService(this);
    }
  }

  /**
   * A stub to allow clients to do asynchronous rpc calls to service GameService.
   * <pre>
   * Callers send `authorization: Bearer &lt;credential&gt;`, with one of:
   *   - an API key: the host. It manages games and acts or looks as any player_id.
   *   - a seat token: one player of one game. player_id may then be left out.
   *   - a spectator token: the public view of one game.
   * Every error carries a google.rpc.ErrorInfo with domain "skyjo" and a stable reason.
   * </pre>
   */
  public static final class GameServiceStub
      extends io.grpc.stub.AbstractAsyncStub<GameServiceStub> {
    private GameServiceStub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected GameServiceStub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new GameServiceStub(channel, callOptions);
    }

    /**
     * <pre>
     * Deals a new game. Host only.
     * </pre>
     */
    public void createGame(skyjo.v1.CreateGameRequest request,
        io.grpc.stub.StreamObserver<skyjo.v1.CreateGameResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getCreateGameMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Returns the table as one player, or the public, sees it.
     * </pre>
     */
    public void getGame(skyjo.v1.GetGameRequest request,
        io.grpc.stub.StreamObserver<skyjo.v1.GetGameResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getGetGameMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Checks one move and applies it, wholly or not at all.
     * </pre>
     */
    public void makeMove(skyjo.v1.MakeMoveRequest request,
        io.grpc.stub.StreamObserver<skyjo.v1.MakeMoveResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getMakeMoveMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Follows a game until it is over. Over HTTP this is a stream of server-sent events.
     * </pre>
     */
    public void watchGame(skyjo.v1.WatchGameRequest request,
        io.grpc.stub.StreamObserver<skyjo.v1.WatchGameResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncServerStreamingCall(
          getChannel().newCall(getWatchGameMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Returns a game's history, oldest first.
     * </pre>
     */
    public void listEvents(skyjo.v1.ListEventsRequest request,
        io.grpc.stub.StreamObserver<skyjo.v1.ListEventsResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getListEventsMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Returns the move that a bot would make in a player's place.
     * </pre>
     */
    public void suggestMove(skyjo.v1.SuggestMoveRequest request,
        io.grpc.stub.StreamObserver<skyjo.v1.SuggestMoveResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getSuggestMoveMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Gives up a seat for good. A bot plays it on, so that the others can finish.
     * </pre>
     */
    public void leaveGame(skyjo.v1.LeaveGameRequest request,
        io.grpc.stub.StreamObserver<skyjo.v1.LeaveGameResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getLeaveGameMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Lets a bot stand in for a player, or takes the seat back from it.
     * </pre>
     */
    public void setAway(skyjo.v1.SetAwayRequest request,
        io.grpc.stub.StreamObserver<skyjo.v1.SetAwayResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getSetAwayMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Pauses a game, or lets it go on. Host only.
     * </pre>
     */
    public void setPaused(skyjo.v1.SetPausedRequest request,
        io.grpc.stub.StreamObserver<skyjo.v1.SetPausedResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getSetPausedMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Ends a game with no winner. Host only.
     * </pre>
     */
    public void abortGame(skyjo.v1.AbortGameRequest request,
        io.grpc.stub.StreamObserver<skyjo.v1.AbortGameResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getAbortGameMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Removes a game and its history, after aborting it if it is running. Its result stays in the feed. Host only.
     * </pre>
     */
    public void deleteGame(skyjo.v1.DeleteGameRequest request,
        io.grpc.stub.StreamObserver<skyjo.v1.DeleteGameResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getDeleteGameMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Lists the games in progress, in no set order. Host only.
     * </pre>
     */
    public void listGames(skyjo.v1.ListGamesRequest request,
        io.grpc.stub.StreamObserver<skyjo.v1.ListGamesResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getListGamesMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Returns a game's tokens again, or replaces one. Host only.
     * </pre>
     */
    public void issueToken(skyjo.v1.IssueTokenRequest request,
        io.grpc.stub.StreamObserver<skyjo.v1.IssueTokenResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getIssueTokenMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Returns all that is needed to replay and check a game that is over.
     * </pre>
     */
    public void getRecord(skyjo.v1.GetRecordRequest request,
        io.grpc.stub.StreamObserver<skyjo.v1.GetRecordResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getGetRecordMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Follows the end of every game, for ratings and archives. Host only.
     * </pre>
     */
    public void watchResults(skyjo.v1.WatchResultsRequest request,
        io.grpc.stub.StreamObserver<skyjo.v1.WatchResultsResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncServerStreamingCall(
          getChannel().newCall(getWatchResultsMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Returns a page of the same results at once, for a backend that holds no stream. Host only.
     * </pre>
     */
    public void listResults(skyjo.v1.ListResultsRequest request,
        io.grpc.stub.StreamObserver<skyjo.v1.ListResultsResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getListResultsMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Follows who is being waited for, in every game that has notify_after. Host only.
     * </pre>
     */
    public void watchTurns(skyjo.v1.WatchTurnsRequest request,
        io.grpc.stub.StreamObserver<skyjo.v1.WatchTurnsResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncServerStreamingCall(
          getChannel().newCall(getWatchTurnsMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Returns a page of the same turns at once. Host only.
     * </pre>
     */
    public void listTurns(skyjo.v1.ListTurnsRequest request,
        io.grpc.stub.StreamObserver<skyjo.v1.ListTurnsResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getListTurnsMethod(), getCallOptions()), request, responseObserver);
    }
  }

  /**
   * A stub to allow clients to do synchronous rpc calls to service GameService.
   * <pre>
   * Callers send `authorization: Bearer &lt;credential&gt;`, with one of:
   *   - an API key: the host. It manages games and acts or looks as any player_id.
   *   - a seat token: one player of one game. player_id may then be left out.
   *   - a spectator token: the public view of one game.
   * Every error carries a google.rpc.ErrorInfo with domain "skyjo" and a stable reason.
   * </pre>
   */
  public static final class GameServiceBlockingV2Stub
      extends io.grpc.stub.AbstractBlockingStub<GameServiceBlockingV2Stub> {
    private GameServiceBlockingV2Stub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected GameServiceBlockingV2Stub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new GameServiceBlockingV2Stub(channel, callOptions);
    }

    /**
     * <pre>
     * Deals a new game. Host only.
     * </pre>
     */
    public skyjo.v1.CreateGameResponse createGame(skyjo.v1.CreateGameRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getCreateGameMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Returns the table as one player, or the public, sees it.
     * </pre>
     */
    public skyjo.v1.GetGameResponse getGame(skyjo.v1.GetGameRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getGetGameMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Checks one move and applies it, wholly or not at all.
     * </pre>
     */
    public skyjo.v1.MakeMoveResponse makeMove(skyjo.v1.MakeMoveRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getMakeMoveMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Follows a game until it is over. Over HTTP this is a stream of server-sent events.
     * </pre>
     */
    @io.grpc.ExperimentalApi("https://github.com/grpc/grpc-java/issues/10918")
    public io.grpc.stub.BlockingClientCall<?, skyjo.v1.WatchGameResponse>
        watchGame(skyjo.v1.WatchGameRequest request) {
      return io.grpc.stub.ClientCalls.blockingV2ServerStreamingCall(
          getChannel(), getWatchGameMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Returns a game's history, oldest first.
     * </pre>
     */
    public skyjo.v1.ListEventsResponse listEvents(skyjo.v1.ListEventsRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getListEventsMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Returns the move that a bot would make in a player's place.
     * </pre>
     */
    public skyjo.v1.SuggestMoveResponse suggestMove(skyjo.v1.SuggestMoveRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getSuggestMoveMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Gives up a seat for good. A bot plays it on, so that the others can finish.
     * </pre>
     */
    public skyjo.v1.LeaveGameResponse leaveGame(skyjo.v1.LeaveGameRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getLeaveGameMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Lets a bot stand in for a player, or takes the seat back from it.
     * </pre>
     */
    public skyjo.v1.SetAwayResponse setAway(skyjo.v1.SetAwayRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getSetAwayMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Pauses a game, or lets it go on. Host only.
     * </pre>
     */
    public skyjo.v1.SetPausedResponse setPaused(skyjo.v1.SetPausedRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getSetPausedMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Ends a game with no winner. Host only.
     * </pre>
     */
    public skyjo.v1.AbortGameResponse abortGame(skyjo.v1.AbortGameRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getAbortGameMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Removes a game and its history, after aborting it if it is running. Its result stays in the feed. Host only.
     * </pre>
     */
    public skyjo.v1.DeleteGameResponse deleteGame(skyjo.v1.DeleteGameRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getDeleteGameMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Lists the games in progress, in no set order. Host only.
     * </pre>
     */
    public skyjo.v1.ListGamesResponse listGames(skyjo.v1.ListGamesRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getListGamesMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Returns a game's tokens again, or replaces one. Host only.
     * </pre>
     */
    public skyjo.v1.IssueTokenResponse issueToken(skyjo.v1.IssueTokenRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getIssueTokenMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Returns all that is needed to replay and check a game that is over.
     * </pre>
     */
    public skyjo.v1.GetRecordResponse getRecord(skyjo.v1.GetRecordRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getGetRecordMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Follows the end of every game, for ratings and archives. Host only.
     * </pre>
     */
    @io.grpc.ExperimentalApi("https://github.com/grpc/grpc-java/issues/10918")
    public io.grpc.stub.BlockingClientCall<?, skyjo.v1.WatchResultsResponse>
        watchResults(skyjo.v1.WatchResultsRequest request) {
      return io.grpc.stub.ClientCalls.blockingV2ServerStreamingCall(
          getChannel(), getWatchResultsMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Returns a page of the same results at once, for a backend that holds no stream. Host only.
     * </pre>
     */
    public skyjo.v1.ListResultsResponse listResults(skyjo.v1.ListResultsRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getListResultsMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Follows who is being waited for, in every game that has notify_after. Host only.
     * </pre>
     */
    @io.grpc.ExperimentalApi("https://github.com/grpc/grpc-java/issues/10918")
    public io.grpc.stub.BlockingClientCall<?, skyjo.v1.WatchTurnsResponse>
        watchTurns(skyjo.v1.WatchTurnsRequest request) {
      return io.grpc.stub.ClientCalls.blockingV2ServerStreamingCall(
          getChannel(), getWatchTurnsMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Returns a page of the same turns at once. Host only.
     * </pre>
     */
    public skyjo.v1.ListTurnsResponse listTurns(skyjo.v1.ListTurnsRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getListTurnsMethod(), getCallOptions(), request);
    }
  }

  /**
   * A stub to allow clients to do limited synchronous rpc calls to service GameService.
   * <pre>
   * Callers send `authorization: Bearer &lt;credential&gt;`, with one of:
   *   - an API key: the host. It manages games and acts or looks as any player_id.
   *   - a seat token: one player of one game. player_id may then be left out.
   *   - a spectator token: the public view of one game.
   * Every error carries a google.rpc.ErrorInfo with domain "skyjo" and a stable reason.
   * </pre>
   */
  public static final class GameServiceBlockingStub
      extends io.grpc.stub.AbstractBlockingStub<GameServiceBlockingStub> {
    private GameServiceBlockingStub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected GameServiceBlockingStub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new GameServiceBlockingStub(channel, callOptions);
    }

    /**
     * <pre>
     * Deals a new game. Host only.
     * </pre>
     */
    public skyjo.v1.CreateGameResponse createGame(skyjo.v1.CreateGameRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getCreateGameMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Returns the table as one player, or the public, sees it.
     * </pre>
     */
    public skyjo.v1.GetGameResponse getGame(skyjo.v1.GetGameRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getGetGameMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Checks one move and applies it, wholly or not at all.
     * </pre>
     */
    public skyjo.v1.MakeMoveResponse makeMove(skyjo.v1.MakeMoveRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getMakeMoveMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Follows a game until it is over. Over HTTP this is a stream of server-sent events.
     * </pre>
     */
    public java.util.Iterator<skyjo.v1.WatchGameResponse> watchGame(
        skyjo.v1.WatchGameRequest request) {
      return io.grpc.stub.ClientCalls.blockingServerStreamingCall(
          getChannel(), getWatchGameMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Returns a game's history, oldest first.
     * </pre>
     */
    public skyjo.v1.ListEventsResponse listEvents(skyjo.v1.ListEventsRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getListEventsMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Returns the move that a bot would make in a player's place.
     * </pre>
     */
    public skyjo.v1.SuggestMoveResponse suggestMove(skyjo.v1.SuggestMoveRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getSuggestMoveMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Gives up a seat for good. A bot plays it on, so that the others can finish.
     * </pre>
     */
    public skyjo.v1.LeaveGameResponse leaveGame(skyjo.v1.LeaveGameRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getLeaveGameMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Lets a bot stand in for a player, or takes the seat back from it.
     * </pre>
     */
    public skyjo.v1.SetAwayResponse setAway(skyjo.v1.SetAwayRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getSetAwayMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Pauses a game, or lets it go on. Host only.
     * </pre>
     */
    public skyjo.v1.SetPausedResponse setPaused(skyjo.v1.SetPausedRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getSetPausedMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Ends a game with no winner. Host only.
     * </pre>
     */
    public skyjo.v1.AbortGameResponse abortGame(skyjo.v1.AbortGameRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getAbortGameMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Removes a game and its history, after aborting it if it is running. Its result stays in the feed. Host only.
     * </pre>
     */
    public skyjo.v1.DeleteGameResponse deleteGame(skyjo.v1.DeleteGameRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getDeleteGameMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Lists the games in progress, in no set order. Host only.
     * </pre>
     */
    public skyjo.v1.ListGamesResponse listGames(skyjo.v1.ListGamesRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getListGamesMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Returns a game's tokens again, or replaces one. Host only.
     * </pre>
     */
    public skyjo.v1.IssueTokenResponse issueToken(skyjo.v1.IssueTokenRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getIssueTokenMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Returns all that is needed to replay and check a game that is over.
     * </pre>
     */
    public skyjo.v1.GetRecordResponse getRecord(skyjo.v1.GetRecordRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getGetRecordMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Follows the end of every game, for ratings and archives. Host only.
     * </pre>
     */
    public java.util.Iterator<skyjo.v1.WatchResultsResponse> watchResults(
        skyjo.v1.WatchResultsRequest request) {
      return io.grpc.stub.ClientCalls.blockingServerStreamingCall(
          getChannel(), getWatchResultsMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Returns a page of the same results at once, for a backend that holds no stream. Host only.
     * </pre>
     */
    public skyjo.v1.ListResultsResponse listResults(skyjo.v1.ListResultsRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getListResultsMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Follows who is being waited for, in every game that has notify_after. Host only.
     * </pre>
     */
    public java.util.Iterator<skyjo.v1.WatchTurnsResponse> watchTurns(
        skyjo.v1.WatchTurnsRequest request) {
      return io.grpc.stub.ClientCalls.blockingServerStreamingCall(
          getChannel(), getWatchTurnsMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Returns a page of the same turns at once. Host only.
     * </pre>
     */
    public skyjo.v1.ListTurnsResponse listTurns(skyjo.v1.ListTurnsRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getListTurnsMethod(), getCallOptions(), request);
    }
  }

  /**
   * A stub to allow clients to do ListenableFuture-style rpc calls to service GameService.
   * <pre>
   * Callers send `authorization: Bearer &lt;credential&gt;`, with one of:
   *   - an API key: the host. It manages games and acts or looks as any player_id.
   *   - a seat token: one player of one game. player_id may then be left out.
   *   - a spectator token: the public view of one game.
   * Every error carries a google.rpc.ErrorInfo with domain "skyjo" and a stable reason.
   * </pre>
   */
  public static final class GameServiceFutureStub
      extends io.grpc.stub.AbstractFutureStub<GameServiceFutureStub> {
    private GameServiceFutureStub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected GameServiceFutureStub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new GameServiceFutureStub(channel, callOptions);
    }

    /**
     * <pre>
     * Deals a new game. Host only.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<skyjo.v1.CreateGameResponse> createGame(
        skyjo.v1.CreateGameRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getCreateGameMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Returns the table as one player, or the public, sees it.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<skyjo.v1.GetGameResponse> getGame(
        skyjo.v1.GetGameRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getGetGameMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Checks one move and applies it, wholly or not at all.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<skyjo.v1.MakeMoveResponse> makeMove(
        skyjo.v1.MakeMoveRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getMakeMoveMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Returns a game's history, oldest first.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<skyjo.v1.ListEventsResponse> listEvents(
        skyjo.v1.ListEventsRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getListEventsMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Returns the move that a bot would make in a player's place.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<skyjo.v1.SuggestMoveResponse> suggestMove(
        skyjo.v1.SuggestMoveRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getSuggestMoveMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Gives up a seat for good. A bot plays it on, so that the others can finish.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<skyjo.v1.LeaveGameResponse> leaveGame(
        skyjo.v1.LeaveGameRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getLeaveGameMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Lets a bot stand in for a player, or takes the seat back from it.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<skyjo.v1.SetAwayResponse> setAway(
        skyjo.v1.SetAwayRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getSetAwayMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Pauses a game, or lets it go on. Host only.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<skyjo.v1.SetPausedResponse> setPaused(
        skyjo.v1.SetPausedRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getSetPausedMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Ends a game with no winner. Host only.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<skyjo.v1.AbortGameResponse> abortGame(
        skyjo.v1.AbortGameRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getAbortGameMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Removes a game and its history, after aborting it if it is running. Its result stays in the feed. Host only.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<skyjo.v1.DeleteGameResponse> deleteGame(
        skyjo.v1.DeleteGameRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getDeleteGameMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Lists the games in progress, in no set order. Host only.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<skyjo.v1.ListGamesResponse> listGames(
        skyjo.v1.ListGamesRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getListGamesMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Returns a game's tokens again, or replaces one. Host only.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<skyjo.v1.IssueTokenResponse> issueToken(
        skyjo.v1.IssueTokenRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getIssueTokenMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Returns all that is needed to replay and check a game that is over.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<skyjo.v1.GetRecordResponse> getRecord(
        skyjo.v1.GetRecordRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getGetRecordMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Returns a page of the same results at once, for a backend that holds no stream. Host only.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<skyjo.v1.ListResultsResponse> listResults(
        skyjo.v1.ListResultsRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getListResultsMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Returns a page of the same turns at once. Host only.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<skyjo.v1.ListTurnsResponse> listTurns(
        skyjo.v1.ListTurnsRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getListTurnsMethod(), getCallOptions()), request);
    }
  }

  private static final int METHODID_CREATE_GAME = 0;
  private static final int METHODID_GET_GAME = 1;
  private static final int METHODID_MAKE_MOVE = 2;
  private static final int METHODID_WATCH_GAME = 3;
  private static final int METHODID_LIST_EVENTS = 4;
  private static final int METHODID_SUGGEST_MOVE = 5;
  private static final int METHODID_LEAVE_GAME = 6;
  private static final int METHODID_SET_AWAY = 7;
  private static final int METHODID_SET_PAUSED = 8;
  private static final int METHODID_ABORT_GAME = 9;
  private static final int METHODID_DELETE_GAME = 10;
  private static final int METHODID_LIST_GAMES = 11;
  private static final int METHODID_ISSUE_TOKEN = 12;
  private static final int METHODID_GET_RECORD = 13;
  private static final int METHODID_WATCH_RESULTS = 14;
  private static final int METHODID_LIST_RESULTS = 15;
  private static final int METHODID_WATCH_TURNS = 16;
  private static final int METHODID_LIST_TURNS = 17;

  private static final class MethodHandlers<Req, Resp> implements
      io.grpc.stub.ServerCalls.UnaryMethod<Req, Resp>,
      io.grpc.stub.ServerCalls.ServerStreamingMethod<Req, Resp>,
      io.grpc.stub.ServerCalls.ClientStreamingMethod<Req, Resp>,
      io.grpc.stub.ServerCalls.BidiStreamingMethod<Req, Resp> {
    private final AsyncService serviceImpl;
    private final int methodId;

    MethodHandlers(AsyncService serviceImpl, int methodId) {
      this.serviceImpl = serviceImpl;
      this.methodId = methodId;
    }

    @java.lang.Override
    @java.lang.SuppressWarnings("unchecked")
    public void invoke(Req request, io.grpc.stub.StreamObserver<Resp> responseObserver) {
      switch (methodId) {
        case METHODID_CREATE_GAME:
          serviceImpl.createGame((skyjo.v1.CreateGameRequest) request,
              (io.grpc.stub.StreamObserver<skyjo.v1.CreateGameResponse>) responseObserver);
          break;
        case METHODID_GET_GAME:
          serviceImpl.getGame((skyjo.v1.GetGameRequest) request,
              (io.grpc.stub.StreamObserver<skyjo.v1.GetGameResponse>) responseObserver);
          break;
        case METHODID_MAKE_MOVE:
          serviceImpl.makeMove((skyjo.v1.MakeMoveRequest) request,
              (io.grpc.stub.StreamObserver<skyjo.v1.MakeMoveResponse>) responseObserver);
          break;
        case METHODID_WATCH_GAME:
          serviceImpl.watchGame((skyjo.v1.WatchGameRequest) request,
              (io.grpc.stub.StreamObserver<skyjo.v1.WatchGameResponse>) responseObserver);
          break;
        case METHODID_LIST_EVENTS:
          serviceImpl.listEvents((skyjo.v1.ListEventsRequest) request,
              (io.grpc.stub.StreamObserver<skyjo.v1.ListEventsResponse>) responseObserver);
          break;
        case METHODID_SUGGEST_MOVE:
          serviceImpl.suggestMove((skyjo.v1.SuggestMoveRequest) request,
              (io.grpc.stub.StreamObserver<skyjo.v1.SuggestMoveResponse>) responseObserver);
          break;
        case METHODID_LEAVE_GAME:
          serviceImpl.leaveGame((skyjo.v1.LeaveGameRequest) request,
              (io.grpc.stub.StreamObserver<skyjo.v1.LeaveGameResponse>) responseObserver);
          break;
        case METHODID_SET_AWAY:
          serviceImpl.setAway((skyjo.v1.SetAwayRequest) request,
              (io.grpc.stub.StreamObserver<skyjo.v1.SetAwayResponse>) responseObserver);
          break;
        case METHODID_SET_PAUSED:
          serviceImpl.setPaused((skyjo.v1.SetPausedRequest) request,
              (io.grpc.stub.StreamObserver<skyjo.v1.SetPausedResponse>) responseObserver);
          break;
        case METHODID_ABORT_GAME:
          serviceImpl.abortGame((skyjo.v1.AbortGameRequest) request,
              (io.grpc.stub.StreamObserver<skyjo.v1.AbortGameResponse>) responseObserver);
          break;
        case METHODID_DELETE_GAME:
          serviceImpl.deleteGame((skyjo.v1.DeleteGameRequest) request,
              (io.grpc.stub.StreamObserver<skyjo.v1.DeleteGameResponse>) responseObserver);
          break;
        case METHODID_LIST_GAMES:
          serviceImpl.listGames((skyjo.v1.ListGamesRequest) request,
              (io.grpc.stub.StreamObserver<skyjo.v1.ListGamesResponse>) responseObserver);
          break;
        case METHODID_ISSUE_TOKEN:
          serviceImpl.issueToken((skyjo.v1.IssueTokenRequest) request,
              (io.grpc.stub.StreamObserver<skyjo.v1.IssueTokenResponse>) responseObserver);
          break;
        case METHODID_GET_RECORD:
          serviceImpl.getRecord((skyjo.v1.GetRecordRequest) request,
              (io.grpc.stub.StreamObserver<skyjo.v1.GetRecordResponse>) responseObserver);
          break;
        case METHODID_WATCH_RESULTS:
          serviceImpl.watchResults((skyjo.v1.WatchResultsRequest) request,
              (io.grpc.stub.StreamObserver<skyjo.v1.WatchResultsResponse>) responseObserver);
          break;
        case METHODID_LIST_RESULTS:
          serviceImpl.listResults((skyjo.v1.ListResultsRequest) request,
              (io.grpc.stub.StreamObserver<skyjo.v1.ListResultsResponse>) responseObserver);
          break;
        case METHODID_WATCH_TURNS:
          serviceImpl.watchTurns((skyjo.v1.WatchTurnsRequest) request,
              (io.grpc.stub.StreamObserver<skyjo.v1.WatchTurnsResponse>) responseObserver);
          break;
        case METHODID_LIST_TURNS:
          serviceImpl.listTurns((skyjo.v1.ListTurnsRequest) request,
              (io.grpc.stub.StreamObserver<skyjo.v1.ListTurnsResponse>) responseObserver);
          break;
        default:
          throw new AssertionError();
      }
    }

    @java.lang.Override
    @java.lang.SuppressWarnings("unchecked")
    public io.grpc.stub.StreamObserver<Req> invoke(
        io.grpc.stub.StreamObserver<Resp> responseObserver) {
      switch (methodId) {
        default:
          throw new AssertionError();
      }
    }
  }

  public static final io.grpc.ServerServiceDefinition bindService(AsyncService service) {
    return io.grpc.ServerServiceDefinition.builder(getServiceDescriptor())
        .addMethod(
          getCreateGameMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              skyjo.v1.CreateGameRequest,
              skyjo.v1.CreateGameResponse>(
                service, METHODID_CREATE_GAME)))
        .addMethod(
          getGetGameMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              skyjo.v1.GetGameRequest,
              skyjo.v1.GetGameResponse>(
                service, METHODID_GET_GAME)))
        .addMethod(
          getMakeMoveMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              skyjo.v1.MakeMoveRequest,
              skyjo.v1.MakeMoveResponse>(
                service, METHODID_MAKE_MOVE)))
        .addMethod(
          getWatchGameMethod(),
          io.grpc.stub.ServerCalls.asyncServerStreamingCall(
            new MethodHandlers<
              skyjo.v1.WatchGameRequest,
              skyjo.v1.WatchGameResponse>(
                service, METHODID_WATCH_GAME)))
        .addMethod(
          getListEventsMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              skyjo.v1.ListEventsRequest,
              skyjo.v1.ListEventsResponse>(
                service, METHODID_LIST_EVENTS)))
        .addMethod(
          getSuggestMoveMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              skyjo.v1.SuggestMoveRequest,
              skyjo.v1.SuggestMoveResponse>(
                service, METHODID_SUGGEST_MOVE)))
        .addMethod(
          getLeaveGameMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              skyjo.v1.LeaveGameRequest,
              skyjo.v1.LeaveGameResponse>(
                service, METHODID_LEAVE_GAME)))
        .addMethod(
          getSetAwayMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              skyjo.v1.SetAwayRequest,
              skyjo.v1.SetAwayResponse>(
                service, METHODID_SET_AWAY)))
        .addMethod(
          getSetPausedMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              skyjo.v1.SetPausedRequest,
              skyjo.v1.SetPausedResponse>(
                service, METHODID_SET_PAUSED)))
        .addMethod(
          getAbortGameMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              skyjo.v1.AbortGameRequest,
              skyjo.v1.AbortGameResponse>(
                service, METHODID_ABORT_GAME)))
        .addMethod(
          getDeleteGameMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              skyjo.v1.DeleteGameRequest,
              skyjo.v1.DeleteGameResponse>(
                service, METHODID_DELETE_GAME)))
        .addMethod(
          getListGamesMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              skyjo.v1.ListGamesRequest,
              skyjo.v1.ListGamesResponse>(
                service, METHODID_LIST_GAMES)))
        .addMethod(
          getIssueTokenMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              skyjo.v1.IssueTokenRequest,
              skyjo.v1.IssueTokenResponse>(
                service, METHODID_ISSUE_TOKEN)))
        .addMethod(
          getGetRecordMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              skyjo.v1.GetRecordRequest,
              skyjo.v1.GetRecordResponse>(
                service, METHODID_GET_RECORD)))
        .addMethod(
          getWatchResultsMethod(),
          io.grpc.stub.ServerCalls.asyncServerStreamingCall(
            new MethodHandlers<
              skyjo.v1.WatchResultsRequest,
              skyjo.v1.WatchResultsResponse>(
                service, METHODID_WATCH_RESULTS)))
        .addMethod(
          getListResultsMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              skyjo.v1.ListResultsRequest,
              skyjo.v1.ListResultsResponse>(
                service, METHODID_LIST_RESULTS)))
        .addMethod(
          getWatchTurnsMethod(),
          io.grpc.stub.ServerCalls.asyncServerStreamingCall(
            new MethodHandlers<
              skyjo.v1.WatchTurnsRequest,
              skyjo.v1.WatchTurnsResponse>(
                service, METHODID_WATCH_TURNS)))
        .addMethod(
          getListTurnsMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              skyjo.v1.ListTurnsRequest,
              skyjo.v1.ListTurnsResponse>(
                service, METHODID_LIST_TURNS)))
        .build();
  }

  private static abstract class GameServiceBaseDescriptorSupplier
      implements io.grpc.protobuf.ProtoFileDescriptorSupplier, io.grpc.protobuf.ProtoServiceDescriptorSupplier {
    GameServiceBaseDescriptorSupplier() {}

    @java.lang.Override
    public com.google.protobuf.Descriptors.FileDescriptor getFileDescriptor() {
      return skyjo.v1.GameServiceProto.getDescriptor();
    }

    @java.lang.Override
    public com.google.protobuf.Descriptors.ServiceDescriptor getServiceDescriptor() {
      return getFileDescriptor().findServiceByName("GameService");
    }
  }

  private static final class GameServiceFileDescriptorSupplier
      extends GameServiceBaseDescriptorSupplier {
    GameServiceFileDescriptorSupplier() {}
  }

  private static final class GameServiceMethodDescriptorSupplier
      extends GameServiceBaseDescriptorSupplier
      implements io.grpc.protobuf.ProtoMethodDescriptorSupplier {
    private final java.lang.String methodName;

    GameServiceMethodDescriptorSupplier(java.lang.String methodName) {
      this.methodName = methodName;
    }

    @java.lang.Override
    public com.google.protobuf.Descriptors.MethodDescriptor getMethodDescriptor() {
      return getServiceDescriptor().findMethodByName(methodName);
    }
  }

  private static volatile io.grpc.ServiceDescriptor serviceDescriptor;

  public static io.grpc.ServiceDescriptor getServiceDescriptor() {
    io.grpc.ServiceDescriptor result = serviceDescriptor;
    if (result == null) {
      synchronized (GameServiceGrpc.class) {
        result = serviceDescriptor;
        if (result == null) {
          serviceDescriptor = result = io.grpc.ServiceDescriptor.newBuilder(SERVICE_NAME)
              .setSchemaDescriptor(new GameServiceFileDescriptorSupplier())
              .addMethod(getCreateGameMethod())
              .addMethod(getGetGameMethod())
              .addMethod(getMakeMoveMethod())
              .addMethod(getWatchGameMethod())
              .addMethod(getListEventsMethod())
              .addMethod(getSuggestMoveMethod())
              .addMethod(getLeaveGameMethod())
              .addMethod(getSetAwayMethod())
              .addMethod(getSetPausedMethod())
              .addMethod(getAbortGameMethod())
              .addMethod(getDeleteGameMethod())
              .addMethod(getListGamesMethod())
              .addMethod(getIssueTokenMethod())
              .addMethod(getGetRecordMethod())
              .addMethod(getWatchResultsMethod())
              .addMethod(getListResultsMethod())
              .addMethod(getWatchTurnsMethod())
              .addMethod(getListTurnsMethod())
              .build();
        }
      }
    }
    return result;
  }
}
