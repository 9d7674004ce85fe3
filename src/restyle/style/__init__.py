"""Style transfer: delete, retrieve, generate, rank."""
