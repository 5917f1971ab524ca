"""Self-learning from photos, contexts, word forms and spelling: `quick` and `refined`."""
