"""Every setting, declared once. These modules hold no logic that a stage runs."""
