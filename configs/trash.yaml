# Training settings for Trash. docs/configuration.md explains every key.
game: trash
steps: 2M
