"""The HTTP routes, without any I/O: a `Request` goes in and a `Response` comes out."""
