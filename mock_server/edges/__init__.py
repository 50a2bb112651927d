"""Where the mock meets the outside: a socket, standard input, or an HTTP client in process."""
