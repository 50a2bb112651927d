"""What the tools do: plain functions over the store, and the parts that they are built from."""
