"""What the fuzzer knows of PlungeAI: published schemas, fillers and models of the guide."""
