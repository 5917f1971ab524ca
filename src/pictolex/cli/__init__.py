"""The `pictolex` command. Each command imports what it needs only once it runs."""
