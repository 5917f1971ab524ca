"""From word vectors to ranked translations."""
