"""From captions and photos as users hold them to tokens and vocabularies."""
