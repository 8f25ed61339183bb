"""`skyjo load`: plays real games against a deployment, times them, and checks what it stored."""
