"""The only mapping between the engine's values and the API's messages. Enums have the same numbers in both."""
